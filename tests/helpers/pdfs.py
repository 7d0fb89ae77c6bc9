"""Tiny PDFs, written out by hand."""

import zlib


def text_page(text):
    lines = "".join(f"({line}) Tj T* " for line in text.split("\n"))
    return f"BT /F 11 Tf 14 TL 50 740 Td {lines}ET".encode("cp1252")


def pdf(*pages, locked=False):
    """A page is its text, or the bytes that draw it. `locked` declares a password that an empty one does not match."""
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>".encode(),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    ]
    for page in pages:
        drawn = zlib.compress(page if isinstance(page, bytes) else text_page(page))
        objects += [
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F 3 0 R >> >> "
            b"/Contents %d 0 R >>" % (len(objects) + 2),
            b"<< /Length %d /Filter /FlateDecode >>\nstream\n%s\nendstream" % (len(drawn), drawn),
        ]
    content, table = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += b"%010d 00000 n \n" % len(content)
        content += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    lock = f"/ID [<00><00>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <{'ab' * 32}> /U <{'cd' * 32}> >>"
    trailer = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R {lock * locked} >>\nstartxref\n{len(content)}\n%%EOF\n"
    return content + b"xref\n0 %d\n" % (len(objects) + 1) + table + trailer.encode()


PICTURE = b"q 600 0 0 780 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"
