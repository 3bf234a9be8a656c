"""Taking a zip file apart and putting it together again, as projects and workbooks are."""

import io
import json
import zipfile


def members_of(content):
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, member in members.items():
            archive.writestr(zipfile.ZipInfo(name), member)
    return content.getvalue()


def rewritten(source, target, change):
    """A copy of a project file, whose record has been through `change`."""
    members = members_of(source.read_bytes())
    change(record := json.loads(members["project.json"]))
    target.write_bytes(zipped(members | {"project.json": json.dumps(record)}))
    return target
