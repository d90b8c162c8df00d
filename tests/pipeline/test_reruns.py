"""What runs again, through real dry runs of a copy of the project."""

import os
import shutil
from contextlib import contextmanager

import pytest

from segue.data import store
from segue.pipeline.folder import claim
from tests.support import ROOT, planned, random_playlists, snakemake, write_challenge, write_slice

MODELS = ["als_mf", "idf_knn", "item_cf", "s_knn", "string_match", "title_mf"]
SMALL = "methods={als_mf: {factors: 8}, title_mf: {factors: 8}}"


class Project:
    def __init__(self, folder):
        self.folder, self.root = folder, folder / "project"
        for name in ("workflow", "config", "profiles"):
            shutil.copytree(ROOT / name, self.root / name, ignore=shutil.ignore_patterns("__pycache__"))
        shutil.copy(ROOT / "Snakefile", self.root)
        for first in (0, 25_000):
            write_slice(folder / "data", first, *random_playlists(first, 150, 1500, 40))
        lists, titles = random_playlists(1, 30, 1500, 10)
        write_challenge(folder / "challenge.json", [[], [9999], [], *lists], ["rock", "party", None, *titles])

    def arguments(self, *config, results="out"):
        inputs = [f"playlists={self.folder / 'data'}", f"challenge={self.folder / 'challenge.json'}"]
        return ["--config", *inputs, f"results={results}", SMALL, *config, "--", f"{results}/submissions/switch.csv.gz"]

    def run(self, *config, results="out", **options):
        return snakemake(self.folder, *self.arguments(*config, results=results), root=self.root, **options)

    def plan(self, *config, results="out", folder=None):
        return set(planned(folder or self.folder, *self.arguments(*config, results=results), root=self.root))

    @contextmanager
    def edited(self, name, change):
        path = self.folder / name
        before, status = path.read_text(), path.stat()
        path.write_text(change(before))
        assert path.read_text() != before
        try:
            yield path
        finally:
            path.write_text(before)
            os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("reruns"))
    project.run()
    return project


def after(*hybrids):
    return {f"combine_rankings/{name}/challenge/1-of-1" for name in (*hybrids, "switch")} | {"write_submission/switch"}


def refit(method, hybrid):
    return {f"fit_model/full/{method}", f"rank_queries/{method}/challenge/1-of-1"} | after(hybrid)


def test_each_job_leaves_a_log_and_a_benchmark(project):
    def jobs(folder):
        return {str(path.relative_to(folder).with_suffix("")) for path in folder.rglob("*.*")}

    expected = refit("s_knn", "weighted_tracks") | {"build_corpus", "ingest_slices/0"}
    assert jobs(project.folder / "out/logs") == jobs(project.folder / "out/benchmarks") >= expected


@pytest.mark.long
def test_one_core_and_more_shards_give_the_same_submission(project):
    project.run("shards=2", "slices_per_batch=100", results="again", cores=1)
    first, second = ((project.folder / name / "submissions/switch.csv.gz").read_bytes() for name in ("out", "again"))
    assert first == second


def test_a_setting_reruns_its_own_method_and_a_weight_no_method(project):
    assert project.plan("methods={s_knn: {neighbours: 7}}") == refit("s_knn", "weighted_tracks")
    assert project.plan("methods={weighted_titles: {weights: {title_mf: 0.1}}}") == {
        "declare_hybrid/weighted_titles"
    } | after("weighted_titles")
    assert project.plan("team={name: other}") == {"write_submission/switch"}


def test_comments_and_a_new_method_rerun_nothing(project):
    with (
        project.edited(
            "project/workflow/segue/models/kernel.py", lambda text: text.replace("The one", "A") + "# note\n"
        ),
        project.edited("project/workflow/scripts/fit_model.py", lambda text: text + "# note\n"),
        project.edited("project/config/config.yaml", lambda text: text + "# note\n"),
        project.edited(
            "project/workflow/segue/methods.py", lambda text: text + 'REGISTRY["new"] = REGISTRY["popularity"]\n'
        ),
    ):
        assert project.plan() == set()


def test_an_edited_module_reruns_what_imports_it(project):
    with project.edited("project/workflow/segue/models/item_cf.py", lambda text: text + "X = 1\n"):
        assert project.plan() == refit("item_cf", "weighted_tracks")
    with project.edited("project/workflow/segue/models/names.py", lambda text: text + "X = 1\n"):
        assert project.plan() == refit("string_match", "weighted_titles") | refit("title_mf", "weighted_titles")


def test_a_changed_input_is_read_again_even_if_it_is_older(project):
    with project.edited("data/mpd.slice.25000-25999.json", lambda text: text.replace("rock", "folk")) as path:
        os.utime(path, (1, 1))
        assert {job for job in project.plan() if job.startswith("ingest_slices")} == {"ingest_slices/1"}
    with project.edited("challenge.json", lambda text: text.replace("rock", "folk")):
        ranks = {f"rank_queries/{name}/challenge/1-of-1" for name in MODELS}
        assert project.plan() == {"ingest_challenge"} | ranks | after("weighted_tracks", "weighted_titles")


def test_another_directory_and_spelling_see_the_same_state(project, tmp_path):
    elsewhere = {"results": project.folder / "out", "folder": tmp_path}
    assert project.plan(**elsewhere) == set()
    assert project.plan("methods={s_knn: {neighbours: 7}}", **elsewhere) == refit("s_knn", "weighted_tracks")


def test_a_copy_is_rebuilt_from_its_own_corpus_which_no_job_can_delete(project, tmp_path):
    shutil.copytree(project.folder / "out", tmp_path / "out")
    marker = (tmp_path / "out/source.json").read_bytes()
    rebuild = ["--config", "results=out", "rebuild=true", SMALL, "--", "out/submissions/switch.csv.gz"]
    assert not planned(tmp_path, *rebuild, root=project.root)
    forced = planned(tmp_path, "--forceall", *rebuild[:-2], root=project.root)
    assert {"fit_model/full/title_mf", "write_report"} <= set(forced)
    assert not [job for job in forced if job.startswith(("ingest", "build_corpus", "generate"))]
    (tmp_path / "out/jobs/write_submission/switch.json").unlink()
    snakemake(tmp_path, *rebuild, root=project.root)
    assert (tmp_path / "out/source.json").read_bytes() == marker


def test_another_corpus_refits_even_where_file_times_were_lost(project):
    identity = store.origin_of(project.folder / "out/corpora/full").corpus
    with project.edited("out/corpora/full/manifest.json", lambda text: text.replace(identity, identity[::-1])):
        plan = project.plan()
    assert "build_corpus" not in plan
    assert plan >= {f"fit_model/full/{name}" for name in MODELS}


def test_a_job_that_never_finished_runs_again(project):
    with project.edited("out/jobs/fit_model/full/s_knn.json", lambda _: ""):
        assert project.plan() == refit("s_knn", "weighted_tracks")


def test_another_source_the_demo_and_a_second_run_are_refused(project):
    other = write_slice(project.folder / "other", 0, [[1]], ["a"]).parent
    assert "add replace=true" in project.run(f"playlists={other}", fails=True)
    assert "build_corpus" in project.plan(f"playlists={other}", "replace=true")
    assert "this run reads the demo data" in snakemake(
        project.folder, "--config", "results=out", "replace=true", fails=True
    )
    with claim(project.folder / "out", str(project.folder / "data")):
        assert "another run is working in out" in project.run("team={name: other}", fails=True)
    assert project.plan() == set()


def test_bad_input_gets_one_plain_message_and_leaves_no_output(project):
    with project.edited("data/mpd.slice.0-999.json", lambda text: text[:-9]) as path:
        printed = project.run(results="broken", fails=True)
    assert f"segue: {path} is cut short" in printed
    assert "Traceback" not in printed
    assert f"{path} is cut short" in (project.folder / "broken/logs/ingest_slices/0.log").read_text()
    assert {part.name for part in (project.folder / "broken/parts").iterdir()} <= {"1"}
    assert "segue: challenge=absent.json: there is no such file" in project.run("challenge=absent.json", fails=True)


@pytest.mark.parametrize(
    ("target", "message"),
    [
        ("data/../out/submissions/switch.csv.gz", "as out/submissions/switch.csv.gz"),
        ("out/submissions/creative.csv.gz", "no submission for creative: it needs audio features"),
        ("other/submissions/switch.csv.gz", "is not under results=out"),
    ],
)
def test_a_target_that_no_rule_would_match_is_refused(project, target, message):
    assert message in snakemake(project.folder, *project.arguments()[:-1], target, root=project.root, fails=True)
