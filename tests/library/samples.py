"""Small documents in each format."""

import io
from pathlib import Path

import docx

from orchestrator.library.files import read_documents


def write(name, content):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def read_one(name, content, **options):
    read = read_documents([write(name, content)], **options)
    assert read.problems == []
    [document] = read.documents
    return document


def located(document):
    return [(section.locator, section.heading, section.text) for section in document.sections]


def citation(document):
    return document.source.author, document.source.title, document.source.year


def pdf(*pages, info="", catalog="", bookmarks=()):
    """A page is a list of (height, size, text). A ^ raises the figure after it. A bookmark is a title and a page."""
    first_page = 5 + len(bookmarks)
    kids = " ".join(f"{first_page + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R/Outlines 4 0 R{catalog}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        f"<<{info}>>",
        "<</First 5 0 R>>" if bookmarks else "<<>>",
    ]
    for number, (title, page) in enumerate(bookmarks, 5):
        following = f"/Next {number + 1} 0 R" * (number + 1 < first_page)
        objects.append(f"<</Title({title})/Dest[{first_page + 2 * page} 0 R/Fit]{following}>>")
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>"
    for lines in pages:
        drawn = "\n".join(f"BT /F {size} Tf 50 {height} Td {_shown(text, size)} ET" for height, size, text in lines)
        objects.append(
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources{font}/Contents {len(objects) + 2} 0 R>>"
        )
        objects.append(f"<</Length {len(drawn)}>>\nstream\n{drawn}\nendstream")
    body, places = "%PDF-1.4\n", []
    for number, content in enumerate(objects, 1):
        places.append(f"{len(body):010} 00000 n \n")
        body += f"{number} 0 obj\n{content}\nendobj\n"
    table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n{''.join(places)}"
    trailer = f"trailer<</Size {len(objects) + 1}/Root 1 0 R/Info 3 0 R>>\nstartxref\n{len(body)}\n%%EOF"
    return (body + table + trailer).encode()


def _shown(text, size):
    first, *rest = text.split("^")
    return f"({first}) Tj" + "".join(f" /F 6 Tf 4 Ts ({part[0]}) Tj /F {size} Tf 0 Ts ({part[1:]}) Tj" for part in rest)


def word(*paragraphs, change=lambda document: None, **properties):
    """A paragraph is a text and a style."""
    document = docx.Document()
    for text, style in paragraphs:
        document.add_paragraph(text, style)
    for name, value in properties.items():
        setattr(document.core_properties, name, value)
    change(document)
    document.save(saved := io.BytesIO())
    return saved.getvalue()


def tei(body, header="<fileDesc><titleStmt><title>Annals</title></titleStmt></fileDesc>", doctype=""):
    return f'{doctype}<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader>{header}</teiHeader><text><body>{body}</body></text></TEI>'
