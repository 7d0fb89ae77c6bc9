"""Which files can be sources, and where under raw/ each is filed."""

import os
from pathlib import PurePath

from ..model.errors import invalid
from ..model.names import safe_name
from . import paths, templates
from .documents.document import KINDS
from .store import Store

IMAGES = {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".heic", ".bmp", ".tiff"}
DATA = {".csv", ".tsv", ".json", ".jsonl", ".xml", ".xls", ".xlsx", ".ods", ".parquet"}
RECORDINGS = {".mp3", ".m4a", ".wav", ".mp4", ".mov", ".vtt", ".srt"}
DOCUMENTS = {".md", ".rtf", ".doc", ".docx", ".odt", ".ppt", ".pptx", ".epub", *KINDS} - RECORDINGS
ATTACHABLE = IMAGES | DATA | DOCUMENTS | RECORDINGS


def place_for(store: Store, file: PurePath, path: str | None) -> str:
    """`path` is the folder or the whole path that was asked for. Without one, the file's kind decides."""
    kind = file.suffix.lower()
    if kind not in ATTACHABLE:
        raise invalid(f"{file.name} is not a document, an image or a data file. Save it as PDF, PNG or CSV.")
    folder = "raw/data/" if kind in DATA else "raw/research/" if kind in DOCUMENTS else "raw/media/"
    target = store.inside(path or folder)
    if not path or path.endswith("/") or target in templates.FOLDERS or os.path.isdir(store.full(target)):
        target += f"/{safe_name(file.stem)}{kind}"
    elif not target.lower().endswith(kind):
        target += kind
    if not target.startswith(paths.RAW):
        raise invalid(f"Sources go under raw/, so {target} will not do. Try {folder}.")
    return target
