import smtplib
from contextlib import suppress
from email.utils import make_msgid, parseaddr

from django.conf import settings
from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from hulldown.alerts.courier.network import comes_of, unreachable
from hulldown.alerts.courier.parcels import BROKEN_OFF, UNANSWERED, Attempt, Fate, Letter, Outcome


def send(letter: Letter, seconds: float, attempt: Attempt) -> None:
    settings.configure()
    server = letter.server
    backend = EmailBackend(
        server.host,
        server.port,
        server.user,
        server.password,
        use_tls=server.scheme == "smtp",
        use_ssl=server.scheme == "smtps",
        timeout=seconds,
    )
    headers = {
        "Auto-Submitted": "auto-generated",
        "Message-ID": make_msgid(domain=parseaddr(server.sender)[1].rpartition("@")[2]),
    }
    message = EmailMessage(letter.subject, letter.body, server.sender, [letter.to], headers=headers)
    try:
        backend.open()
    except (OSError, UnicodeError) as error:
        attempt.outcome = _not_opened(error)
        return
    attempt.outcome = UNANSWERED
    try:
        backend.send_messages([message])
    except (OSError, ValueError) as error:
        attempt.outcome = _not_taken(error)
    else:
        attempt.outcome = Outcome(Fate.SENT)
    with suppress(OSError):
        backend.close()


def _not_opened(error: Exception) -> Outcome:
    match error:
        case smtplib.SMTPAuthenticationError():
            cause = f"It refused the name or password (SMTP {error.smtp_code})."
        case smtplib.SMTPResponseException():
            cause = f"It turned the connection away (SMTP {error.smtp_code})."
        case smtplib.SMTPNotSupportedError():
            cause = "It does not offer encryption, or does not take a password. Check the port."
        case UnicodeError():
            cause = "HULLDOWN_MAIL holds letters that cannot be sent to a mail server."
        case _:
            return unreachable(error)
    return Outcome(Fate.SERVICE_FAILED, cause)


def _not_taken(error: Exception) -> Outcome:
    match error:
        case smtplib.SMTPRecipientsRefused():
            [(code, _)] = error.recipients.values()
            return Outcome(_by_code(code), f"It refused to take mail for an address (SMTP {code}).")
        case smtplib.SMTPSenderRefused():
            return Outcome(Fate.SERVICE_FAILED, f"It refused mail from this sender (SMTP {error.smtp_code}).")
        case smtplib.SMTPResponseException():
            fate = Fate.REFUSED if error.smtp_code >= 500 else Fate.SERVICE_FAILED
            return Outcome(fate, f"It refused a message (SMTP {error.smtp_code}).")
        case ValueError():
            return Outcome(Fate.REFUSED, "An address cannot be written in a mail.")
    return UNANSWERED if comes_of(error, TimeoutError) else BROKEN_OFF


def _by_code(code: int) -> Fate:
    return Fate.SERVICE_FAILED if code == 421 else Fate.REFUSED if code >= 500 else Fate.PUT_OFF
