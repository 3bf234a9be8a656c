import zipfile

from clusterlab_gui.dialogs.import_dialog import ImportDialog

ROWS = "1.5,2\n4,7\n2.5,3\n"


def import_options(app, path):
    app.open(path)
    app.answer("Import options…")
    return app.dialog(ImportDialog)


def test_the_encoding_is_shown_and_can_be_changed(app, tmp_path):
    (path := tmp_path / "t.csv").write_text(f"Město,Věk\n{ROWS}", "cp1250")
    dialog = import_options(app, path)
    assert dialog.encoding.currentText() == "Detected: Western (Windows-1252)"
    app.pick(dialog.encoding, "Central European (Windows-1250)")
    app.click(dialog.ok)
    table = app.document.dataset.source
    assert (table.names, table.encoding) == (["Město", "Věk"], "cp1250")


def test_the_tables_of_an_archive_have_an_encoding_too(app, tmp_path):
    with zipfile.ZipFile(path := tmp_path / "t.zip", "w") as archive:
        archive.writestr("large.csv", "x,y\n" + "1.5,2\n4,7\n" * 20)
        archive.writestr("small.csv", f"Płeć,Wartość\n{ROWS}".encode("cp1250"))
    dialog = import_options(app, path)
    app.pick(dialog.sheet, "small.csv")
    assert dialog.encoding.isEnabled()
    app.pick(dialog.encoding, "Central European (Windows-1250)")
    app.click(dialog.ok)
    assert app.document.dataset.source.names == ["Płeć", "Wartość"]
