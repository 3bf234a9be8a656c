from fuzzing import Example, fuzz

from clusterlab.analysis.baskets.rule_list import find_rules
from clusterlab.document.decisions import decisions
from clusterlab.document.storage.project_file import open_project, save_project
from clusterlab.export import copied_code
from clusterlab.export.labeled_file import label_file
from clusterlab.export.labels import centers, labeled_rows
from clusterlab.export.report_file import write_report
from clusterlab.tables.import_options import AUTOMATIC
from clusterlab.teaching.lessons.coursework import read_coursework


def uses_of(project, folder, later):
    document = project.document
    return [
        document.run,
        lambda: decisions(document),
        lambda: find_rules(document.dataset.table(), document.rules),
        lambda: read_coursework(project.coursework),
        lambda: [pin.document.run() for pin in project.pins],
        lambda: labeled_rows(document, project.require_result(), ["distance"]).write(
            folder / "out.xlsx"
        ),
        lambda: centers(document, project.require_result()),
        lambda: copied_code.as_sql(document, project.require_result()),
        lambda: copied_code.as_command(document, project.require_result()),
        lambda: write_report(folder / "out.html", document, project.require_result()),
        lambda: label_file(project, later, folder / "out.csv", AUTOMATIC, True, None),
    ]


def test_a_changed_project_can_be_used_or_is_refused(files, data, tmp_path, mutated_archive):
    paths = sorted([*data.rglob("*.clusterlab"), *files.rglob("*.clusterlab")], key=str)

    def check(example):
        original, path = example.choice(paths), tmp_path / "odd.clusterlab"
        example.note(original.name)
        change = example.choice([*[mutated_archive] * 4, Example.with_bytes_changed])
        path.write_bytes(change(example, original.read_bytes()))
        with example.may_be_refused():
            project = open_project(path)
        if example.refused:
            assert path.name in example.refused
            return
        save_project(path, project)
        assert open_project(path).document.dataset.remaining == project.document.dataset.remaining
        later = original.with_suffix(".png" if original.stem == "photo" else ".csv")
        later = later if later.exists() else data / "format-2" / "later.csv"
        for use in example.sample(uses_of(project, tmp_path, later), 5):
            with example.may_be_refused():
                use()

    fuzz(check, 80)
