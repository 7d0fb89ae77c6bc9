"""Passwords, keys and settings are never filed, and a trader's documents are. Every secret here is made up."""

import base64
import io
import json
import zipfile
import zlib
from pathlib import Path

import openpyxl
import pytest
from support import git, refused

from journal_skill import Journal, JournalError, operations
from journal_skill.interfaces.cli import main

MADE_UP = "Zq7madeUp4Tests9xK2mW8pL5vN3"
LOGINS = f"name,url,username,password,note\nBank,https://bank.example,ann,{MADE_UP},\n"


def workbook(*rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def document(text):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", f"<w:body><w:p><w:r><w:t>{text}</w:t></w:r></w:p></w:body>")
    return saved.getvalue()


def pdf(text):
    return b"%PDF-1.4\nstream\n" + zlib.compress(f"BT 9 9 Td ({text}) Tj ET".encode()) + b"\nendstream"


def mail(text):
    return b"Subject: Welcome\nContent-Transfer-Encoding: base64\n\n" + base64.encodebytes(text.encode())


PRIVATE = {
    "export.csv": LOGINS,
    "wide.csv": LOGINS.encode("utf-16"),
    "firefox.csv": f'"url","username","password","httpRealm"\n"https://a.example","ann","{MADE_UP}",""\n',
    "vault.csv": f"folder,type,name,login_uri,login_username,login_password\n,login,Bank,a.example,ann,{MADE_UP}\n",
    "zugang.csv": f"Webseite;Benutzername;Passwort\na.example;ann;{MADE_UP}\n",
    "trades.csv": f"symbol,direction,closed,pnl,api_key,api_secret\nAMD,long,2026-05-04,5,{MADE_UP},{MADE_UP}\n",
    "iam.csv": f"Access key ID,Secret access key\nAAAA,{MADE_UP}\n",
    "table.md": f"| Site | Login | Password |\n|---|---|---|\n| a | ann | {MADE_UP} |\n",
    "sheet.xlsx": workbook(["Site", "User", "Password"], ["a.example", "ann", MADE_UP]),
    "letter.docx": document(f"Password: {MADE_UP}"),
    "letter.pdf": pdf(f"API secret: {MADE_UP}"),
    "welcome.eml": mail(f"Login: 5150\nPassword: {MADE_UP}\nServer: Demo\n"),
    "saved.html": f"<html><table><tr><td>URL</td><td>Password</td></tr><tr><td>a</td><td>{MADE_UP}</td></tr></table>",
    "items.json": json.dumps({"items": [{"login": {"username": "ann", "password": MADE_UP}}]}),
    "bot.json": json.dumps({"exchange": {"name": "binance", "key": MADE_UP, "secret": MADE_UP}}),
    "session.json": json.dumps({"refreshToken": MADE_UP}),
    "data.json": json.dumps({"mcpServers": {"a": {"command": "b"}}}),
    "editor.json": json.dumps({"editor.fontSize": 12}),
    "claude_desktop_config.json": "{}",
    "settings.json": '{"theme": "dark"}',
    "sites.xml": f"<?xml version='1.0'?><Server><User>ann</User><Password>{MADE_UP}</Password></Server>",
    "env.txt": f"export BYBIT_API_SECRET={MADE_UP}\n",
    "flex.txt": "IBKR_FLEX_TOKEN=987650000012345\n",
    "key.txt": f"-----BEGIN OPENSSH {'PRIVATE'} KEY-----\n{MADE_UP}\n",
    "chart.png": f"-----BEGIN RSA {'PRIVATE'} KEY-----\n{MADE_UP}\n",
    "note.md": f"Use sk-{'ant'}-api03-{MADE_UP} for reviews.",
    "db.txt": f"postgres://ann:{MADE_UP}@db.example/journal",
    "words.txt": "abandon ability able about above absent absorb abstract absurd abuse access accident\n",
    "Chrome Passwords (1).csv": "a,b\n",
    "github-recovery-codes.txt": "aaaaa-11111\n",
    "1Password Emergency Kit.pdf": b"%PDF-1.4",
}
HARMLESS = {
    "Netflix password sharing.md": "Password sharing: a crackdown. Give a name, email, password, and then pay.",
    "Secrets of the Turtles.txt": "Secret: patience. Secret: buy-low-and-sell-high. Key: 200-day-moving-average",
    "call.txt": "The conference call is at 5 pm. Dial-in: 555-0100\nPassword: NVIDIA\n",
    "hack.md": "Attackers took each user's login, password, email and API key from the exchange.",
    "how-to.md": "Set API_KEY=your_api_key_here_123 and add `mcpServers` to the file.\npassword: <password>\n",
    "token unlocks.csv": "token,address,key level\nARB,0x912ce59144191c1204e64559fe8253a0e49e6548,1.2\n",
    "wallet history.json": json.dumps([{"token": "0x912ce59144191c1204e64559fe8253a0e49e6548", "key": MADE_UP}]),
    "article.html": f'<html><script>init({{apiKey: "{MADE_UP}"}})</script><p>Guidance was raised.</p></html>',
    "link.md": f"https://news.example/sk-hynix-raises-its-guidance-for-the-second-quarter?accessToken={MADE_UP}",
    "strategy settings.csv": "name,value\nlookback,20\n",
    "watchlist.txt": "amd nvda tsla aapl msft goog meta amzn nflx intc qcom avgo\n",
    "plan.xlsx": workbook(["Account", "Key level", "Name"], ["Main", 20_000, "NQ"]),
    "filing.pdf": pdf("Revenue rose 12%."),
}


def put(folder, name, content):
    (file := folder / name).parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content.encode() if isinstance(content, str) else content)
    return file


@pytest.mark.parametrize("name", PRIVATE)
def test_a_private_file_is_refused_at_every_door_and_is_not_quoted(j, tmp_path, name):
    file = put(tmp_path, name, PRIVATE[name])
    encoded = base64.b64encode(file.read_bytes()).decode()
    errors = [
        refused(j, "attach_file", source=file, path="raw/research/harmless"),
        refused(j, "attach_content", name=name, content=encoded),
        refused(j, "import_trades", path=file, dry_run=True),
        refused(j, "import_content", name=name, content=encoded, base64=True),
    ]
    if isinstance(PRIVATE[name], str):
        errors.append(refused(j, "write_page", path=f"raw/data/{name}", content=PRIVATE[name]))
    assert all("seems to hold" in error.message and MADE_UP not in error.message for error in errors)


@pytest.mark.parametrize("name", HARMLESS)
def test_a_document_that_only_speaks_of_such_things_is_filed(j, tmp_path, name):
    assert j.call("attach_file", source=put(tmp_path, name, HARMLESS[name]))["committed"]


def test_a_key_is_not_written_on_a_page_but_one_that_the_user_typed_stops_nothing(j, root):
    key = f"API secret: {MADE_UP}"
    j.call("write_page", path="journal/theses/a", content="One.\n")
    refused(j, "write_page", path="journal/theses/b", content=key)
    refused(j, "edit_page", path="a", old="One.", new=key)
    refused(j, "log", kind="note", message=key)
    (root / "journal/theses/a.md").write_text(f"One.\n{key}\n")
    assert j.call("edit_page", path="a", old="One.", new="Two.")["committed"]


@pytest.mark.parametrize(
    ("folder", "filed"),
    [
        ("Library/Application Support/Claude", False),
        ("Library/Preferences", False),
        ("AppData/Roaming/Claude", False),
        (".config/Claude", False),
        ("Library/Mobile Documents/com~apple~CloudDocs", True),
        ("Library/CloudStorage/Dropbox", True),
        ("AppData/Roaming/MetaQuotes/Terminal/AB12/MQL5/Files", True),
        ("Documents/Library", True),
    ],
)
def test_other_programs_folders_are_not_read_even_through_a_link(j, tmp_path, monkeypatch, folder, filed):
    monkeypatch.setattr(Path, "home", lambda: tmp_path)
    file = put(tmp_path / folder, "state.json", "{}")
    (link := tmp_path / "prices.json").symlink_to(file)
    for source in (file, link):
        if filed:
            assert j.call("attach_file", source=source)["committed"]
        else:
            assert "not read" in refused(j, "attach_file", source=source).message
            assert "not read" in refused(j, "import_trades", path=source).message


def tampered(j):
    return [problem["path"] for problem in j.call("check_journal", kind="source_changed")["problems"]]


def test_the_user_removes_a_source_and_is_told_what_still_holds_it(j, root, tmp_path, capsys):
    def remove(path):
        assert main(["--root", str(root), "--json", "remove-source", path]) == 0
        return json.loads(capsys.readouterr().out)

    git(tmp_path, "init", "--bare", "remote.git")
    sent = j.call("write_page", path="raw/messages/sent.md", content="Quokka.\n")
    j.call("write_page", path="journal/theses/a", content="See [[sent]].\n")
    j.share(str(tmp_path / "remote.git"))
    j.call("write_page", path="raw/messages/kept.md", content="Quokka.\n")
    assert len(j.call("search", query="quokka")["results"]) == 2
    first, second = remove(sent["path"]), remove("raw/messages/kept.md")
    assert (first["in_history_since"], first["held_by_remotes"]) == (sent["commit"], ["origin"])
    assert first["inbound_links"] == ["journal/theses/a.md"]
    assert second["held_by_remotes"] == [] and "would send it" in str(second["notes"])
    assert not j.call("search", query="quokka")["results"] and not tampered(j)
    assert git(root, "status", "--porcelain") == "" and "nothing to undo" in refused(j, "undo", commit="HEAD").message
    j.share()
    with Journal(tmp_path / "clone") as clone:
        clone.share(str(tmp_path / "remote.git"))
        assert not tampered(clone) and not (clone.root / sent["path"]).exists()
    j.call("write_page", path=sent["path"], content="Another.\n")
    assert not tampered(j)
    (root / sent["path"]).unlink()
    assert tampered(j) == [sent["path"]]
    assert remove(sent["path"])["committed"] and not tampered(j)


def test_removing_a_source_that_was_never_committed_keeps_it_out_of_history(j, root):
    j.call("journal_init")
    put(root, "raw/data/mine.csv", LOGINS)
    assert j.remove_source("raw/data/mine.csv")["in_history_since"] is None
    assert not (root / "raw/data/mine.csv").exists() and MADE_UP not in git(root, "log", "-p", "--all")


def test_only_the_user_removes_a_source_and_nothing_else(j):
    j.call("journal_init")
    assert "remove_source" not in operations.CATALOGUE
    for path in ("journal/log.md", "raw/none.md", "raw/data", "../raw/a.md"):
        with pytest.raises(JournalError):
            j.remove_source(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("place", [0, 19_980, 19_989, 39_995, 60_000, 100_000])
def test_a_secret_is_found_anywhere_in_a_long_table_of_figures(j, tmp_path, place, encoding):
    figures = "2026-01-05T15:00:00Z,100.5,101,NaN,100\n" * 2500
    text = f"{figures[:place]}\npassword: 20260105\n{figures[place:]}"
    file = put(tmp_path, "bars.csv", text.encode(encoding))
    assert "seems to hold" in refused(j, "import_prices", path=file, symbol="XYZ").message
