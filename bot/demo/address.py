"""Has SimCord's page explain an address that lacks its token.

The token follows a `#`, so only the browser knows that it is missing, and the page then stays
empty.
"""

from functools import cache

from bot.demo import _static

_HINT = """
if (window.location.hash.length < 2) {
  const hint = document.createElement("p");
  hint.style.padding = "2em";
  hint.textContent = "Open the whole address that the demo printed, with the part after its #.";
  document.body.replaceChildren(hint);
}
"""


@cache
def explain_a_missing_token() -> None:
    _static.append("/app.js", _HINT)
