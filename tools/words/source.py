"""Reads the source for what must be translated, and for what could not be."""

import ast
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from bot.core import text
from bot.i18n import holes

ROOT = Path(__file__).parent.parent.parent

# Where each function takes its template. UserError's subclasses are found in the source.
_TEMPLATE_AT = {"tr": 0, "N_": 0, "UserError": 0, "only_a_gm": 1, "require_gm": 1}
_BEGINS_A_SENTENCE = {"within": [text._TOO_LONG], "required": [text._TOO_LONG, text._BLANK]}
# Discord's limit for the first argument of each. A menu's prompt is its label in a form.
_LIMITS = {"Button": 80, "Form": 45, "PeopleMenu": 45, "Menu": 45, "TextBox": 45, "Checkbox": 45}
_MAKE_TEXT = ("tr", "tr_count", "format", "join", "replace")
_NOTE = "# Translators: "
# It makes its templates from `what`, and they are found where it is called.
_EXCUSED = {"bot/core/text.py"}


@dataclass(frozen=True)
class Text:
    """A template, or both forms of one that counts."""

    english: str | tuple[str, str]
    file: str
    note: str = ""
    limit: int | None = None


@dataclass
class Findings:
    texts: list[Text] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)


@cache
def read_all():
    paths = sorted(path for each in ("bot", "cogs") for path in (ROOT / each).rglob("*.py"))
    return read({path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in paths})


def read(sources):
    """The findings in these files' code, by their names."""
    trees = {file: ast.parse(code) for file, code in sources.items()}
    classes = [
        node for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef)
    ]
    refusals = {"UserError"}
    while (
        more := {each.name for each in classes if refusals & {*map(_name, each.bases)}} - refusals
    ):
        refusals |= more
    # One with an `__init__` of its own gives its template there.
    own_init = {
        each.name
        for each in classes
        if any(getattr(part, "name", "") == "__init__" for part in each.body)
    }
    takers = _TEMPLATE_AT | dict.fromkeys(refusals - own_init, 0)
    findings = Findings()
    for file, tree in trees.items():
        if file not in _EXCUSED:
            _Reader(file, sources[file], tree, takers, refusals, findings).visit(tree)
    return findings


def _name(node):
    return getattr(node, "id", None) or getattr(node, "attr", None)


def _is_call(node, *names):
    return isinstance(node, ast.Call) and _name(node.func) in names


def _assigned(statements):
    """Every value that each plain name is given."""
    values = {}
    for each in statements:
        if isinstance(each, ast.Assign) and isinstance(each.targets[0], ast.Name):
            values.setdefault(each.targets[0].id, []).append(each.value)
    return values


class _Reader(ast.NodeVisitor):
    def __init__(self, file, code, tree, takers, refusals, findings):
        self.file, self.lines, self.findings = file, code.splitlines(), findings
        self.takers, self.refusals = takers, refusals
        self.in_refusal, self.limits = False, {}
        self.constants = _assigned(tree.body)
        self.depth = 0  # of functions

    def visit_ClassDef(self, node):
        self.in_refusal = node.name in self.refusals - {"UserError"}
        self.generic_visit(node)
        self.in_refusal = False

    def visit_FunctionDef(self, node):
        outer, self.constants = self.constants, self.constants | _assigned(ast.walk(node))
        self.depth += 1
        self.generic_visit(node)
        self.constants, self.depth = outer, self.depth - 1

    visit_AsyncFunctionDef = visit_Lambda = visit_FunctionDef

    def visit_Attribute(self, node):
        if node.attr == "template" and self.file.startswith("cogs/"):
            self.fault(node, "shows a refusal's template untranslated: use `worded`")
        self.generic_visit(node)

    def visit_Call(self, node):
        name = _name(node.func)
        if name in _LIMITS and node.args:
            first = node.args[0]
            for each in (first.body, first.orelse) if isinstance(first, ast.IfExp) else (first,):
                self.limits[each] = _LIMITS[name]
        if name in ("tr", "tr_count") and not self.depth:
            self.fault(node, "translates at import time: use `N_`")
        if name == "counted":
            self.fault(node, "adds an s: use `tr_count`")
        elif name == "tr_count":
            self.plural(node)
        elif name in _BEGINS_A_SENTENCE and len(node.args) == 3:
            self.beginning(node, _BEGINS_A_SENTENCE[name])
        elif name in self.takers or (name == "__init__" and self.in_refusal):
            self.singular(node, node.args[self.takers.get(name, 0) :][:1])
        self.generic_visit(node)

    def singular(self, call, arguments):
        templates = [each for argument in arguments for each in self.templates(argument)]
        for template in templates:
            self.keep(call, template)
        if not _is_call(call, "N_"):
            self.match(call, templates)

    def plural(self, call):
        ones, manys = (self.templates(each) for each in call.args[:2])
        if not ones or len(ones) != len(manys):
            self.fault(call, "must give both forms as literals")
            return
        for pair in zip(ones, manys, strict=True):
            self.keep(call, pair)
        self.match(call, [*ones, *manys], unnamed={"count"})

    def beginning(self, call, sentences):
        what = call.args[1]
        if _is_call(what, "tr") or not (whats := self.templates(what)):
            self.fault(call, "must give `what` as a literal in English")
            return
        for each in whats:
            for sentence in sentences:
                self.keep(call, sentence.replace("{what}", each))

    def templates(self, node):
        """The constants that an argument can be. What comes from elsewhere must be `N_`."""
        match node:
            case ast.Constant(value=str(value)):
                return [value]
            case ast.IfExp():
                return self.templates(node.body) + self.templates(node.orelse)
            case ast.Call() if _is_call(node, "N_"):
                return self.templates(node.args[0])
            case ast.Name() if node.id in self.constants:
                return [each for value in self.constants[node.id] for each in self.templates(value)]
            case ast.Subscript():
                return self.templates(node.value)
            case ast.Dict():
                return [each for value in node.values for each in self.templates(value)]
        if isinstance(node, ast.JoinedStr | ast.BinOp) or _is_call(node, *_MAKE_TEXT):
            self.fault(node, "makes its template, which must be a constant")
        return []

    def match(self, call, templates, unnamed=frozenset()):
        """Every hole has its fact, and every fact has a hole in one of the templates."""
        facts = {each.arg for each in call.keywords}
        if not templates or None in facts:
            return
        wanted = set().union(*map(holes, templates)) - unnamed
        if wanted != facts:
            self.fault(call, f"has the holes {sorted(wanted)} and the facts {sorted(facts)}")

    def keep(self, call, english):
        above = self.lines[call.lineno - 2].strip()
        note = above.removeprefix(_NOTE) if above.startswith(_NOTE) else ""
        self.findings.texts.append(Text(english, self.file, note, self.limits.get(call)))

    def fault(self, node, problem):
        self.findings.faults.append(f"{self.file}:{node.lineno}: {problem}")
