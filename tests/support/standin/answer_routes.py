"""The routes by which the bot answers an interaction. No rate limit applies to them."""

from tests.support.standin.channel_routes import rewrite
from tests.support.standin.errors import Refusal, invalid, refuse
from tests.support.standin.interactions import Answer, Kind
from tests.support.standin.limits import check_choices, check_modal
from tests.support.standin.messages import EPHEMERAL, LOADING, Message

MOST_FOLLOWUPS = 5  # through a person's own install


def callback(world, call):
    interaction = _awaiting_answer(world, call)
    if call.data["type"] not in _possible_answers(interaction):
        raise invalid("type", "This interaction cannot be answered in this way.")
    answer, data = Answer(call.data["type"]), call.data.get("data") or {}
    message = _carry_out(world, interaction, answer, data, call.files)
    interaction.settle(answer, data, message, call.arrived_at)
    wants_receipt = call.query.get("with_response", "").lower() in ("1", "true")
    return _receipt(interaction) if wants_receipt else None


def followup(world, call):
    interaction = _answered(world, call)
    if interaction.original and interaction.original.flags & LOADING:
        # The first follow-up takes the place of the "thinking" message, and keeps its privacy.
        message = rewrite(interaction.original, call.data, call.files)
    elif interaction.channel.lacks_app and len(interaction.followups) >= MOST_FOLLOWUPS:
        raise refuse(Refusal.TOO_MANY_FOLLOWUPS)
    else:
        message = _post(world, interaction, call.data, call.files)
        interaction.followups.append(message)
    interaction.reply(message, call.data, call.arrived_at)
    return message.payload()


def get_answer(world, call):
    return _message(world, call).payload()


def edit_answer(world, call):
    message = rewrite(_message(world, call), call.data, call.files)
    _answered(world, call).reply(message, call.data, call.arrived_at)
    return message.payload()


def delete_answer(world, call):
    world.delete_message(_message(world, call))


def _awaiting_answer(world, call):
    interaction = world.interactions.get(call.path["token"])
    if interaction is None or str(interaction.id) != call.path["interaction"]:
        raise refuse(Refusal.UNKNOWN_INTERACTION)
    if interaction.answer:
        raise refuse(Refusal.ALREADY_ANSWERED)
    if interaction.expired or call.arrived_at - interaction.sent_at > world.answer_window:
        raise refuse(Refusal.UNKNOWN_INTERACTION)
    return interaction


def _answered(world, call):
    interaction = world.interactions.get(call.path["token"])
    if interaction is None or interaction.answer is None:
        raise refuse(Refusal.UNKNOWN_WEBHOOK)
    if call.arrived_at - interaction.sent_at > world.token_lifetime:
        raise refuse(Refusal.TOKEN_EXPIRED)
    return interaction


def _message(world, call):
    interaction = _answered(world, call)
    messages = {str(each.id): each for each in interaction.followups}
    if interaction.original:
        messages["@original"] = messages[str(interaction.original.id)] = interaction.original
    message = messages.get(call.path["message"])
    if message is None or message.deleted:
        raise refuse(Refusal.UNKNOWN_MESSAGE)
    return message


def _possible_answers(interaction):
    if interaction.kind is Kind.AUTOCOMPLETE:
        return {Answer.CHOICES}
    answers = {Answer.MESSAGE, Answer.DEFERRED_MESSAGE}
    if interaction.source:
        answers |= {Answer.UPDATE, Answer.DEFERRED_UPDATE}
    if interaction.kind is not Kind.SUBMIT:
        answers.add(Answer.MODAL)
    return answers


def _carry_out(world, interaction, answer, data, files):
    """Do what the answer asks, and return the message that is now its `@original`."""
    match answer:
        case Answer.MESSAGE:
            return _post(world, interaction, data, files)
        case Answer.DEFERRED_MESSAGE:
            message = _blank(world, interaction, data.get("flags", 0) & EPHEMERAL | LOADING)
            world.publish(message)
            return message
        case Answer.UPDATE:
            return rewrite(interaction.source, data, files)
        case Answer.DEFERRED_UPDATE:
            return interaction.source
        case Answer.CHOICES:
            check_choices(data)
        case Answer.MODAL:
            check_modal(data)
    return None


def _blank(world, interaction, flags):
    if interaction.channel.id not in world.channels:
        raise refuse(Refusal.UNKNOWN_CHANNEL)
    if interaction.forced_private:
        flags |= EPHEMERAL
    if interaction.source and interaction.source.ephemeral and not flags & EPHEMERAL:
        # Discord takes it, but everyone else sees a reply to a deleted message.
        assert not interaction.channel.takes_posts, "A public answer to a tap on a private message"
    reply_to = interaction.source.id if interaction.source else None
    return Message(
        interaction.channel, world.bot, flags=flags, reply_to=reply_to, interaction=interaction
    )


def _post(world, interaction, data, files):
    message = _blank(world, interaction, data.get("flags", 0))
    message.write(data, files)
    world.publish(message)
    return message


def _receipt(interaction):
    summary = {"id": str(interaction.id), "type": interaction.kind}
    resource = {"type": interaction.answer}
    if message := interaction.original:
        summary["response_message_id"] = str(message.id)
        summary["response_message_loading"] = bool(message.flags & LOADING)
        summary["response_message_ephemeral"] = message.ephemeral
    if interaction.answer in (Answer.MESSAGE, Answer.UPDATE):
        resource["message"] = message.payload()
    return {"interaction": summary, "resource": resource}


ROUTES = [
    ("POST", "/interactions/{interaction}/{token}/callback", callback),
    ("POST", "/webhooks/{application}/{token}", followup),
    ("GET", "/webhooks/{application}/{token}/messages/{message}", get_answer),
    ("PATCH", "/webhooks/{application}/{token}/messages/{message}", edit_answer),
    ("DELETE", "/webhooks/{application}/{token}/messages/{message}", delete_answer),
]
