"""Discord's refusals, each with the status and JSON code that it carries."""

from enum import Enum


class Refusal(Enum):
    UNAUTHORIZED = 401, 0, "401: Unauthorized"
    NOT_MODELLED = 404, 0, "404: Not Found (the stand-in has no such route)"
    SERVER_ERROR = 500, 0, "500: Internal Server Error"
    UNAVAILABLE = 503, 0, "503: Service Unavailable"
    UNKNOWN_CHANNEL = 404, 10003, "Unknown Channel"
    UNKNOWN_GUILD = 404, 10004, "Unknown Guild"
    UNKNOWN_MEMBER = 404, 10007, "Unknown Member"
    UNKNOWN_MESSAGE = 404, 10008, "Unknown Message"
    UNKNOWN_WEBHOOK = 404, 10015, "Unknown Webhook"
    UNKNOWN_INTERACTION = 404, 10062, "Unknown interaction"
    TOO_LARGE = 413, 40005, "Request entity too large"
    ALREADY_ANSWERED = 400, 40060, "Interaction has already been acknowledged."
    TOO_MANY_FOLLOWUPS = 400, 40094, "This interaction has hit the maximum number of follow ups"
    MISSING_ACCESS = 403, 50001, "Missing Access"
    NOT_THE_AUTHOR = 403, 50005, "Cannot edit a message authored by another user"
    EMPTY_MESSAGE = 400, 50006, "Cannot send an empty message"
    DMS_CLOSED = 403, 50007, "Cannot send messages to this user"
    MISSING_PERMISSIONS = 403, 50013, "Missing Permissions"
    TOKEN_EXPIRED = 401, 50027, "Invalid Webhook Token"
    INVALID_RECIPIENT = 400, 50033, "Invalid Recipient(s)"
    INVALID_FORM = 400, 50035, "Invalid Form Body"
    THREAD_ARCHIVED = 400, 50083, "Thread is archived"
    ENTRY_POINT_DROPPED = 400, 50240, "You cannot remove this app's Entry Point command"
    REPLY_NEEDS_HISTORY = 403, 160002, "Cannot reply without permission to read message history"
    THREAD_LOCKED = 403, 160005, "Thread is locked"
    BLOCKED_BY_AUTOMOD = 400, 200000, "Message was blocked by automatic moderation"


class ApiError(Exception):
    """An HTTP answer other than success."""

    def __init__(self, status, body, headers=None):
        super().__init__(body["message"])
        self.status = status
        self.body = body
        self.headers = headers or {}


def refuse(refusal):
    status, code, message = refusal.value
    return ApiError(status, {"code": code, "message": message})


def invalid(field, problem):
    error = refuse(Refusal.INVALID_FORM)
    error.body["errors"] = {field: {"_errors": [{"code": "INVALID", "message": problem}]}}
    return error


def too_many_requests(retry_after, scope, headers=None):
    is_global = scope == "global"
    body = {
        "message": "You are being rate limited.",
        "retry_after": retry_after,
        "global": is_global,
    }
    headers = {
        **(headers or {}),
        "Retry-After": str(int(retry_after) + 1),
        "X-RateLimit-Scope": scope,
        # Without Via, discord.py takes a 429 for a Cloudflare ban and does not retry.
        "Via": "1.1 google",
    }
    if is_global:
        headers["X-RateLimit-Global"] = "true"
    return ApiError(429, body, headers)
