from clusterlab_gui.shell import error_log


def test_an_unexpected_error_keeps_the_work_and_names_the_log(app, home):
    app.click_at((1, 1))
    error_log.report(app.workspace, KeyError, KeyError("surprise"), None)
    assert str(home / "errors.log") in app.notice
    assert "surprise" in (home / "errors.log").read_text()
    assert app.document.dataset.rows == 1
