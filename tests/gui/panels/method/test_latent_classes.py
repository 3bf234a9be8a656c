import numpy as np
import polars as pl


def test_the_menu_s_button_names_a_method_that_a_key_chose(app):
    others = app.window.method.others
    assert (others.text(), others.isChecked()) == ("More methods", False)
    app.press("Alt+0")
    assert (others.text(), others.isChecked()) == ("Latent classes", True)


def test_from_a_table_of_answers_to_the_number_of_classes(app, tmp_path):
    random, truth = np.random.default_rng(0), np.arange(300) % 3
    ticked = random.random((300, 9)) < np.where(np.arange(9) % 3 == truth[:, None], 0.9, 0.1)
    answers = {f"Habit {at}": np.where(own, "yes", "no") for at, own in enumerate(ticked.T)}
    pl.DataFrame(answers).write_csv(path := tmp_path / "habits.csv")
    app.open(path)
    app.algorithm("latent")
    app.press("Right", times=3)
    assert app.shown.moment.caption.startswith("Refitting 3 classes raised")
    page = app.chart("Choose k")
    assert (page.criterion.value, page.first.value(), page.best) == ("bic", 1, 3)
    app.algorithm("kmeans")
    assert page.first.value() == 2
    app.type_in(page.first, "3")
    app.algorithm("latent")
    assert page.first.value() == 3
