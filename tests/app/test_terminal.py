import csv
import gzip
import io
import json
import shutil
import socket
import subprocess
import sys

import polars as pl
import pytest

from segue import recommender
from segue.evaluation.submission import write_submission
from segue.sources.mpd import read_challenge
from tests.app import forms
from tests.app.built import LISTS, TITLES, track
from tests.support import entry, uri, write_challenge

SEEDS = [track(number) for number in (170, 165, 181)]


def answer(segue, *arguments, **options):
    done = segue(*arguments, "--format", "json", **options)
    assert done.status == 0, done.err
    return json.loads(done.out)


@pytest.mark.parametrize("form", forms.WITH_IDS | forms.NAMES_ALONE)
@pytest.mark.parametrize("count", [1, 3])
def test_every_form_gives_the_continuation_of_its_uris(segue, tmp_path, form, count):
    (tmp_path / "export").write_bytes((forms.WITH_IDS | forms.NAMES_ALONE)[form](SEEDS[:count]).encode())
    given = answer(segue, "continue", tmp_path / "export")
    assert given["tracks"] == answer(segue, "continue", "-", stdin=forms.uris(SEEDS[:count]))["tracks"]
    assert [seed["matched"] for seed in given["seeds"]] == ["id" if form in forms.WITH_IDS else "name"] * count


def test_an_exports_title_is_only_a_hint(segue):
    export = forms.account_data(SEEDS[:1])
    plain, titled = segue("continue", "-", stdin=export), segue("continue", "-", "--title", "road trip", stdin=export)
    assert "add --title 'road trip'" in plain.err
    assert "add --title" not in titled.err
    assert plain.out != titled.out


def test_command_and_api_give_the_submission(segue, client, own_results, tmp_path):
    lists = [[], [170], [170, 9999, 30, 170], [9999], LISTS[5]]
    titles = ["Chilling!", "gym", None, None, "party"]
    main = recommender.load(own_results)
    queries = read_challenge(write_challenge(tmp_path / "challenge.json", lists, titles), main.corpus)
    write_submission(tmp_path / "main.csv.gz", main.rank(queries), queries, main.corpus, "team", "main", "a@b.c")
    lines = gzip.decompress((tmp_path / "main.csv.gz").read_bytes()).decode().splitlines()[-len(lists) :]
    for line, tracks, title in zip(lines, lists, titles, strict=True):
        uris = list(map(uri, tracks))
        told = answer(segue, "continue", "-", "-n", 500, "--title", title or "", stdin="\n".join(uris))
        served = client.post("/api/continue", json={"tracks": uris, "title": title, "n": 500}).json
        assert [row["uri"] for row in told["tracks"]] == line.split(",")[1:]
        assert served == told | {"title": title}


def test_the_method_is_told_what_a_challenge_set_tells(segue, client, own_results, tmp_path, monkeypatch):
    tracks, positions = [30, 9999, 170], [40, 2, 7]
    playlist = {"pid": 0, "name": "gym", "num_tracks": 60, "num_samples": 3}
    (tmp_path / "c.json").write_text(
        json.dumps({"playlists": [playlist | {"tracks": list(map(entry, tracks, positions, strict=True))}]})
    )
    expected = read_challenge(tmp_path / "c.json", recommender.load(own_results).corpus)
    seen, suggest = [], recommender.Recommender.suggest
    monkeypatch.setattr(recommender.Recommender, "suggest", lambda *given: seen.append(given[1]) or suggest(*given))

    text = "\n".join(map(uri, tracks))
    segue("continue", "-", "--title", "gym", "--length", 60, "--positions", "40,2,7", stdin=text)
    client.post("/api/continue", json={"text": text, "title": "gym", "length": 60, "positions": positions})
    assert len(seen) == 2
    for queries in seen:
        assert queries.playlists.equals(expected.playlists)
        assert (queries.seeds.ids.tolist(), queries.positions.tolist()) == ([170, 30], [7, 40])


def test_it_says_how_it_read_each_line(segue):
    done = segue("continue", "-", "-n", 3, stdin=f"{uri(170)}\nartist 13 - TRACK 165\n{uri(9999)}\n{forms.EPISODE}")
    assert done.err.splitlines() == [
        f"segue: line 2 matched by name: Artist 13 - Track 165 ({uri(165)})",
        f"segue: line 3 not used (not in the corpus): {uri(9999)}",
        f"segue: line 4 not used (episode): {forms.EPISODE}",
        "segue: tracks used: 2 (1 matched by name); lines not used: 2",
        "segue: These results are synthetic: they come from generated demo data.",
    ]
    assert [line.split()[0] for line in done.out.splitlines()] == ["rank", "1", "2", "3"]
    assert "merely popular" in segue("continue", "-", stdin=uri(9999)).err


def test_options_mend_a_reading_and_the_reading_is_told(segue, tmp_path):
    (tmp_path / "t").write_bytes("Кто;Что\nArtist 13;Track 165\na;b;c\n".encode("cp1251"))
    options = ["--encoding", "cp1251", "--column", "artist_name=Кто", "--column", "track_name=Что"]
    assert "--skip-malformed" in segue("continue", tmp_path / "t", *options).err
    told = segue("continue", tmp_path / "t", *options, "--skip-malformed").err
    assert "(cp1251 text): 'Кто' as artist_name, 'Что' as track_name; 1 playlist, 1 entry" in told
    assert "line 3 not used (3 cells under a header of 2): a;b;c" in told
    assert "did you mean columns.track?" in segue("continue", tmp_path / "t", "--column", "trak=x").err


def test_a_parquet_folder_of_playlists(segue, tmp_path):
    pl.DataFrame({"pid": [1, 2], "track_uri": [uri(170), uri(165)]}).write_parquet(tmp_path, partition_by="pid")
    assert [seed["uri"] for seed in answer(segue, "continue", tmp_path, "--playlist", 2)["seeds"]] == [uri(165)]


def test_a_corpus_playlist_is_most_like_itself(segue):
    first, second = answer(segue, "similar", "-", "-n", 2, stdin="\n".join(map(uri, LISTS[7])))["playlists"]
    assert (first["pid"], first["title"], first["length"]) == ("7", TITLES[7], len(LISTS[7]))
    assert second["similarity"] < first["similarity"] == pytest.approx(1, abs=1e-3)


def test_a_title_alone_stands_for_its_continuation(segue):
    tracks = answer(segue, "continue", "--title", "country", "-n", 25)["tracks"]
    found = answer(segue, "similar", "--title", "country", "-n", 3)
    assert found["playlists"] == answer(segue, "similar", "-", "-n", 3, stdin=forms.uris(tracks))["playlists"]
    assert "stand in" in found["notes"][0]


@pytest.mark.parametrize("command", ["continue", "similar"])
@pytest.mark.parametrize("form", ["table", "csv", "json"])
def test_names_stay_text(segue, command, form):
    done = segue(command, "-", "-n", 500, "--format", form, stdin=f"{uri(1)}\nred \x1b[31m text")
    assert "=1+1" in done.out
    assert "red  [31m text" in done.err
    assert not {"\x1b", "\u202e"} & set(done.out + done.err)
    if form == "csv":
        cells = [cell for row in csv.reader(io.StringIO(done.out)) for cell in row]
        assert [cell[:5] for cell in cells if "=1+1" in cell] == ["'=1+1"]


def test_its_own_csv_is_a_playlist(segue):
    done = segue("continue", "--title", "gym", "-n", 5, "--format", "csv")
    rows = list(csv.DictReader(io.StringIO(done.out)))
    assert {row["synthetic"] for row in rows} == {"true"}
    assert [seed["uri"] for seed in answer(segue, "continue", "-", stdin=done.out)["seeds"]] == [r["uri"] for r in rows]


@pytest.mark.parametrize(
    ("arguments", "stdin", "message"),
    [
        ([], "", "give a playlist"),
        (["absent.csv"], "", "absent.csv: No such file"),
        (["/dev/zero"], "", "over the limit"),
        (["-"], "", "holds no tracks"),
        (["-"], f"spotify:playlist:{0:022d}", "paste the links of its tracks"),
        (["-"], forms.tune_my_music(SEEDS, titles="ab"), "#1 'a', #2 'b'"),
        (["--title", "x" * 501], "", "limit of 500 characters"),
        (["--title", "caf\udce9"], "", "not UTF-8"),
        (["--title", "x", "-n", 0], "", "from 1 to 500"),
        (["--title", "x", "--method", "mian"], "", "which has idf_knn, main, string_match"),
        (["-", "--length", 2], forms.uris(SEEDS), "3 tracks are given"),
        (["-", "--positions", "1,2"], forms.uris(SEEDS), "2 positions for 3 tracks"),
        (["-", "--positions", "1,2,2"], forms.uris(SEEDS), "must differ"),
        (["-", "--positions", "1,2,9", "--length", 9], forms.uris(SEEDS), "from 0 to 8"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_gets_one_message(segue, arguments, stdin, message):
    done = segue("continue", *arguments, stdin=stdin)
    assert (done.status, done.out, done.err.count("\n")) == (1, "", 1)
    assert message in done.err


@pytest.mark.parametrize("command", ["continue", "similar", "serve"])
def test_with_nothing_built_it_says_what_to_run(segue, tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    assert "`segue run`" in segue(command).err
    assert "segue run --config results=out" in segue(command, "--results", "out").err


def test_a_partly_built_folder_and_a_choice_of_folders(segue, own_results, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copytree(own_results / "corpora", "results/a/corpora")
    (tmp_path / "results/a/source.json").write_text('{"playlists": "/data/my mpd.zip"}')
    for command in ("continue", "similar"):
        assert "segue run --config 'playlists=/data/my mpd.zip' results=results/a" in segue(command, "--title", "x").err
    shutil.copytree(own_results, "results/b")
    assert "--results: results/a, results/b" in segue("continue", "--title", "x").err
    assert segue("continue", "--title", "x", "--results", "results/b").status == 0


def test_a_server_refuses_an_embedding_that_is_not_built(segue):
    assert "no index for the embedding sfi; it has sif" in segue("serve", "--port", 0, "--embedding", "sfi").err


def test_a_taken_port(segue):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "change --host or --port" in segue("serve", "--port", taken.getsockname()[1]).err


def test_help_imports_no_library():
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "segue", "--help"], capture_output=True, text=True)
    assert "continue" in done.stdout
    assert not {"numpy", "polars", "flask", "snakemake"} & set(done.stderr.split())
