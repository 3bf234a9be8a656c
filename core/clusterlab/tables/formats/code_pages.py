"""Text encodings by the names that people know."""

import codecs

ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian",
    "utf-16-be": "UTF-16, big-endian",
    "cp1252": "Western (Windows-1252)",
    "cp1250": "Central European (Windows-1250)",
    "cp1251": "Cyrillic (Windows-1251)",
    "koi8_u": "Cyrillic (KOI8)",
    "cp866": "Cyrillic (DOS 866)",
    "cp1253": "Greek (Windows-1253)",
    "cp1254": "Turkish (Windows-1254)",
    "cp1255": "Hebrew (Windows-1255)",
    "cp1256": "Arabic (Windows-1256)",
    "cp1257": "Baltic (Windows-1257)",
    "cp874": "Thai (Windows-874)",
    "mac_roman": "Western (Mac Roman)",
    "cp932": "Japanese (Shift JIS)",
    "euc_jp": "Japanese (EUC-JP)",
    "gb18030": "Simplified Chinese (GB 18030)",
    "cp950": "Traditional Chinese (Big5)",
    "cp949": "Korean (Windows-949)",
}
_BY_CODEC = {codecs.lookup(encoding).name: encoding for encoding in ENCODINGS}


def usual_spelling(encoding: str) -> str:
    """'cp1252' for 'WINDOWS-1252'."""
    try:
        codec = codecs.lookup(encoding).name
    except (LookupError, ValueError):
        return encoding
    return _BY_CODEC.get(codec, codec)


def plain_name(encoding: str) -> str:
    return ENCODINGS.get(usual_spelling(encoding), encoding)
