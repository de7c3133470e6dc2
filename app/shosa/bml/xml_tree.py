"""Reads XML into a small tree in which every element knows its line."""

import re
from dataclasses import dataclass, field
from xml.sax import SAXParseException
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml.expatreader import DefusedExpatParser

from shosa.errors import BadValueError

MOST_CHARACTERS = 200_000
MOST_DEPTH = 16
MOST_ELEMENTS = 5000

BML = "http://www.bml-initiative.org/bml/bml-1.0"
OURS = "urn:shosa:bml"
_PREFIXES = {"": "", BML: "", OURS: "shosa:"}
_DECLARATION = re.compile(r"\A\s*<\?xml\s[^>]*>")
_DOCTYPE = re.compile(r"<!(DOCTYPE|ENTITY)")


class ScriptError(BadValueError):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(f"line {line}: {cause}")
        self.line, self.cause = line, cause


@dataclass
class Element:
    """Names in BML's namespace are plain, ours begin "shosa:", and others "other:"."""

    name: str
    line: int
    attributes: dict[str, str] = field(default_factory=dict)
    content: list["Element | str"] = field(default_factory=list)

    @property
    def children(self) -> list["Element"]:
        return [each for each in self.content if isinstance(each, Element)]


def read_xml(text: str) -> list[Element]:
    """The elements at the top, of which there may be several."""
    if len(text) > MOST_CHARACTERS:
        raise ScriptError(1, f"a script has at most {MOST_CHARACTERS:,} characters")
    text = _DECLARATION.sub(lambda found: "\n" * found[0].count("\n"), text.lstrip("\ufeff"))
    parser = DefusedExpatParser(forbid_dtd=True)
    builder = _Builder(parser)
    parser.setContentHandler(builder)
    try:
        parser.feed(f"<top>{text}".encode(errors="surrogatepass"))
        unclosed = builder.open[-1]
        if len(builder.open) > 1:
            raise ScriptError(unclosed.line, f"<{unclosed.name}> is never closed")
        parser.feed(b"</top>")
        parser.close()
    except SAXParseException as error:
        line = error.getLineNumber() or 1
        lines = re.split(r"\r\n?|\n", text)
        cause = _explained(error.getMessage(), lines[min(line, len(lines)) - 1], builder.open)
        raise ScriptError(line, cause) from None
    return builder.top.children


def _explained(message: str, line: str, still_open: list[Element]) -> str:
    if _DOCTYPE.search(line):
        return "a script may not have a DOCTYPE or define entities"
    if message == "mismatched tag" and len(still_open) > 1:
        return f"<{still_open[-1].name}> from line {still_open[-1].line} must be closed first"
    if re.search(r"&(?!(amp|lt|gt|quot|apos|#\w+);)", line):
        return "write & as &amp;, and other characters as themselves"
    if re.search("= *[“”‘’]", line):
        return 'put values in straight quotes ("), not curly ones'
    return f"this is not XML: {message}"


class _Builder(ContentHandler):
    """It resolves prefixes itself, so that "shosa:" works without being declared."""

    def __init__(self, parser: DefusedExpatParser) -> None:
        super().__init__()
        self.top = Element("top", 1)
        self.open: list[Element] = []
        self._parser, self._count = parser, 0
        self._scopes = [{"": "", "shosa": OURS}]

    @property
    def _line(self) -> int:
        return self._parser.getLineNumber() or 1

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self._count += 1
        if len(self.open) > MOST_DEPTH:
            raise ScriptError(self._line, f"elements are nested more than {MOST_DEPTH} deep")
        if self._count > MOST_ELEMENTS:
            raise ScriptError(self._line, f"a script has at most {MOST_ELEMENTS:,} elements")
        declared = {key[6:]: value for key, value in attrs.items() if _declares(key)}
        self._scopes.append(self._scopes[-1] | declared if declared else self._scopes[-1])
        own = {
            self._resolved(key) if ":" in key else key: value.strip()
            for key, value in attrs.items()
            if not _declares(key) and not key.startswith(("xml:", "xsi:"))
        }
        element = Element(self._resolved(name), self._line, own) if self.open else self.top
        if self.open:
            self.open[-1].content.append(element)
        self.open.append(element)

    def endElement(self, name: str) -> None:
        self.open.pop()
        self._scopes.pop()

    def characters(self, content: str) -> None:
        if len(self.open) == 1 and content.strip():
            raise ScriptError(self._line, f"{content.strip()!r:.40} is outside any <bml> block")
        self.open[-1].content.append(content)

    def _resolved(self, name: str) -> str:
        prefix, _, local = name.rpartition(":")
        return _PREFIXES.get(self._scopes[-1].get(prefix, "?"), "other:") + local


def _declares(key: str) -> bool:
    return key == "xmlns" or key.startswith("xmlns:")
