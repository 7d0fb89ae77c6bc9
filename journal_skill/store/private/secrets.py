"""Recognising passwords and keys in text, without taking a statement's ids or an article about hacks for them.

The scanners made for source code go by entropy and by variables' names. They flag brokers' order ids and coins'
addresses, and pass a browser's export of passwords.
"""

import re
from collections.abc import Iterator

TOKENS = {
    "PRIVATE KEY": r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY",
    "PuTTY-User-Key": r"PuTTY-User-Key-File-\d",
    "AGE-SECRET-KEY": r"AGE-SECRET-KEY-1\w{50}",
    "sk-": r"\bsk-(ant-\w{3,7}-[\w-]{20}|(proj|or-v1)-[\w-]{32}|[A-Za-z0-9]{32})",
    "k_live_": r"\b[sr]k_live_\w{20}",
    "ghp_": r"ghp_[A-Za-z0-9]{36}",
    "gho_": r"gho_[A-Za-z0-9]{36}",
    "github_pat_": r"github_pat_\w{40}",
    "glpat-": r"glpat-[\w-]{20}",
    "xox": r"\bxox[abp]-\d[\w-]{20}",
    "prv": r"\b[xyz]prv\w{100}",
    ":AA": r"\b\d{8,10}:AA[\w-]{33}",
    "otpauth": r"otpauth(-migration)?://\S{0,200}(secret|data)=",
    "://": r"\b[a-z+]{3,12}://[\w.%-]{1,40}:(?!pass(word)?@)[^\s/@:<${]{6,64}@[\w.-]",
}
"""By a part of each that is quick to search for."""
KEY_LABEL = (
    r"(api|secret|private|access|signing|encryption|master)[ _-]?key|secret|passphrase"
    r"|(access|refresh|auth|oauth|api|bot|session|flex|bearer)[ _-]?token|(?-i:[A-Z]_TOKEN)|authorization"
)
ITS_VALUE = r"""\b["'*` ]{0,4}[:=>\t|,][\s"'*`|]{0,8}(?:bearer )?(?P<value>[\w+/=.~-]{15,})"""
KEY = re.compile(rf"(?i)(?<![?&;])(?:{KEY_LABEL}){ITS_VALUE}")
KEY_ENDINGS = [word + ITS_VALUE for word in ("key", "secret", "token", "passphrase", "authorization")]
PASSWORD_WORDS = (
    "password", "passwd", "passwort", "kennwort", "mot de passe", "contraseña", "senha", "wachtwoord", "пароль",
    "密码", "密碼", "パスワード", "비밀번호",
)  # fmt: skip
PASSWORD = re.compile(
    rf"""(?im)(?<![?&])(?:{"|".join(PASSWORD_WORDS)})["'*` ]{{0,4}}[:=：][ \t"'*`]{{0,8}}"""
    r"""(?P<value>[^\s"'`]{4,100})(?:["'`]|[ \t]*\r?$)|<password>(?P<element>[^<\s]{4,100})<"""
)
PASSWORD_HEADING = re.compile(
    rf"(login[ _]|master |investor )?({'|'.join(PASSWORD_WORDS)})s?"
    r"|(api|private)[ _]?key|(api[ _]?)?secret([ _](access[ _])?key)?"
)
LOGIN_HEADING = re.compile(
    r"(login[ _])?(user ?(name|id)?|ur[il]|e-?mail|(web ?)?site)|login( name)?|name|title|account"
    r"|exchange|broker|server|benutzer(name)?|usu[aá]rio|identifiant|логин|用户名|access key id"
)
A_MEETING = re.compile(r"(?i)webcast|webinar|conference|dial-in|meeting id|replay")
"""The notice of an earnings call has a password that is public."""
A_STAND_IN = re.compile(r"(?i)your|example|xxxx|redacted|^[*•.<$({\[]|^(none|null|true|false|required|optional)\b")
WORDS = r"(?:(?:\d{1,2}[.)]? ?)?(?!(?:the|and|for|was|are|not|but|with)\b)[a-z]{3,8}\b[\s,]*)"
SEED = re.compile(
    rf"""(?i:seed(?: phrase| words)?|recovery (?:phrase|words)|mnemonic)["' ]*[:=\n][\s"']*{WORDS}{{12}}"""
)
BARE_SEED = re.compile(rf"\s*(?:{WORDS}{{12}}){{1,2}}")
NEAR = 300


def secret_in(text: str) -> str | None:
    """What kind of secret it holds. It never quotes one."""
    return key_in(text) or _password_in(text)


def key_in(text: str) -> str | None:
    return _token_in(text) or _labelled_key_in(text)


def _token_in(text: str) -> str | None:
    """A key whose own form gives it away."""
    for part, pattern in TOKENS.items():
        if part in text and any(re.search(pattern, around) for around in _around(text, text, part)):
            return "a private key or an access token"
    return None


def _labelled_key_in(text: str) -> str | None:
    lower = _lower(text)
    for around in _around(text, lower, *KEY_ENDINGS):
        if any(_is_random(found["value"]) for found in KEY.finditer(around)):
            return "an API key or an access token"
    labelled = any(map(SEED.search, _around(text, lower, "seed", "recovery", "mnemonic")))
    if labelled or (70 < len(text) < 400 and BARE_SEED.fullmatch(text)):
        return "a wallet's recovery phrase"
    return None


def _password_in(text: str) -> str | None:
    for around in _around(text, _lower(text), *PASSWORD_WORDS, "secret", "api.?key", "private.?key"):
        if any(map(_heads_logins, around.splitlines())):
            return "a table of passwords or keys"
        values = (found["value"] or found["element"] for found in PASSWORD.finditer(around))
        if not all(map(A_STAND_IN.search, values)) and not A_MEETING.search(around):
            return "a password"
    return None


def _heads_logins(line: str) -> bool:
    cells = [cell.strip("\"' *\ufeff").lower() for cell in re.split(r"[,;|\x00-\x1f]", line)]
    secret = sum(bool(PASSWORD_HEADING.fullmatch(cell)) for cell in cells)
    is_prose = line.count(", ") > line.count(",") / 2 and len(line.split()) > 2 * len(cells)
    return bool(secret) and not is_prose and (secret > 1 or any(map(LOGIN_HEADING.fullmatch, cells)))


def _is_random(value: str) -> bool:
    is_wording = re.fullmatch(r"([a-z]+|\d{1,4})([-_./]([a-z]+|\d{1,4}))+\.?", value.lower())
    mixed = re.search(r"\d|[a-z][A-Z].*[a-z][A-Z].*[a-z][A-Z]", value)
    return bool(mixed) and not is_wording and not A_STAND_IN.match(value)


def _lower(text: str) -> str:
    """Of the same length, which İ alone would change."""
    return text.replace("İ", "I").lower()


def _around(text: str, searched: str, *signs: str) -> Iterator[str]:
    """The stretches of `text` about each place where `searched` has a sign. A pattern that begins with plain letters
    is found many times faster than one that does not."""
    for sign in map(re.compile, signs):
        found = sign.search(searched)
        while found:
            yield text[max(0, found.start() - NEAR) : found.start() + 2 * NEAR]
            found = sign.search(searched, found.start() + NEAR)
