import subprocess
import sys

import pytest

from segue.contract import method_class, settings_class
from segue.errors import InputError
from segue.methods import REGISTRY, available, declared
from segue.pipeline.config import load_config
from segue.pipeline.reference import generated_files
from segue.pipeline.reported import reported
from segue.schema import remade_settings
from tests.support import ROOT


def methods(have=("titles",), **config):
    return available(declared(load_config(ROOT, {"playlists": "any"} | config)), have)


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ({"playlist": "x"}, "unknown config key playlist: did you mean playlists"),
        ({"methods": {"s_knn": {"k": 5}}}, "unknown config key methods.s_knn.k: the keys there are neighbours"),
        ({"methods": {"s_knn": {"neighbours": 0}}}, "methods.s_knn.neighbours: 0 should be greater than or equal to 1"),
        ({"methods": {"s_knn": {"neighbours": "many"}}}, "methods.s_knn.neighbours: 'many' should be a valid integer$"),
        ({"methods": {"s_knn": {"neighbours": True}}}, "methods.s_knn.neighbours: True is not a number"),
        ({"methods": {"s_knn": {"neighbours": "1.5"}}}, "'1.5' should be a valid integer"),
        ({"methods": {"sknn": {}}}, "unknown config key methods.sknn: did you mean methods.s_knn"),
        ({"methods": {"s_knn": 5}}, "methods.s_knn: 5 should be a block of keys and values"),
        ({"discover": {"seq2seq": {"cpu": {"bach": 1}}}}, "did you mean discover.seq2seq.cpu.batch"),
        ({"discover": {"embeddings": ["sif", "sif"]}}, "discover.embeddings: .* names an embedding twice"),
        ({"outside": {"x": {"sample": "small", "fil": "a"}}}, "outside.x.fil: did you mean outside.x.file"),
        ({"variants": {"x": {"neighbours": 5}}}, "variants.x.method must be given"),
        ({"variants": {"x": {"method": "absent:Model"}}}, "variants.x.method: there is no module absent"),
        ({"team": {"name": "a,b"}}, "team.name"),
        ({"variants": {"x": {"method": "knn"}}}, "variants.x.method: knn is not one of"),
        ({"variants": {"x": {"method": "s_knn", "factors": 3}}}, "unknown config key variants.x.factors"),
        ({"variants": {"s_knn": {"method": "s_knn"}}}, "that name is taken"),
        ({"search": {"methods": {"s_knn": {"neighbours": [0, 5]}}}}, "search.methods.s_knn.neighbours"),
        ({"methods": {"weighted_tracks": {"weights": {"nope": 1}}}}, "weighted_tracks names the unknown method nope"),
        ({"methods": {"weighted_tracks": {"weights": {"switch": 1}}}}, "weighted_tracks is a part of itself"),
        ({"methods": {"weighted_titles": {"weights": {"title_mf": 0, "string_match": 0}}}}, "needs a weight above 0"),
        ({"variants": {500: {"method": "s_knn"}}}, "variants.500: 500 should be a valid string"),
        ({"methods": {"tuned": {"parts": ["creative"]}}}, "creative cannot be a part of tuned"),
        ({"methods": {"tuned": {"parts": ["meta_rerank"]}}}, "outside data must stay out of hybrids"),
        ({"have": (), "methods": {"tuned": {"parts": ["title_mf"]}}}, "tuned needs a part that works without titles"),
        ({"outside": {"x": {"sample": "large2", "file": "absent.csv"}}}, "there is no file absent.csv"),
    ],
)
def test_a_bad_config_names_the_key_and_the_cause(config, message):
    with pytest.raises(InputError, match=message):
        methods(**config)


def test_command_line_text_takes_the_settings_type():
    usable, _ = methods(
        variants={"near": {"method": "idf_knn", "neighbours": "500", "cosine": "true"}},
        methods={"weighted_tracks": {"weights": {"near": "0.5", "als_mf": "0"}}},
    )
    assert usable["near"].settings == usable["idf_knn"].settings | {"neighbours": 500, "cosine": True}
    assert usable["weighted_tracks"].parts == ["idf_knn", "item_cf", "near", "s_knn"]


def test_a_number_takes_its_settings_type_however_it_is_written():
    usable, _ = methods(
        methods={"item_cf": {"neighbours": "1e3", "seed_exponent": 1}},
        variants={"near": {"method": "s_knn", "neighbours": 50.0}},
    )
    given = [usable["item_cf"].settings[key] for key in ("neighbours", "seed_exponent")]
    assert repr([*given, usable["near"].settings["neighbours"]]) == "[1000, 1.0, 50]"


def test_without_titles_the_title_methods_are_left_out_of_the_hybrids():
    usable, lacking = methods(have=())
    assert [name for name, lack in lacking.items() if lack == "titles"] == [
        "string_match",
        "title_mf",
        "weighted_titles",
    ]
    assert usable["switch"].parts == ["weighted_tracks"]
    assert "title_mf" not in usable["tuned"].parts


def test_the_generated_files_follow_the_typed_settings():
    for path, text in generated_files(ROOT).items():
        assert path.read_text() == text, f"{path} is out of date: run `make config`"


@pytest.mark.parametrize("code", sorted({method.code for method in REGISTRY.values()}))
def test_settings_remade_from_the_schema_demand_the_same_as_the_class(code):
    def demands(schema):
        if not isinstance(schema, dict):
            return schema
        return {key: demands(inner) for key, inner in schema.items() if key not in ("description", "title")}

    own = settings_class(method_class(code))
    assert demands(remade_settings(code).model_json_schema()) == demands(own.model_json_schema())
    assert all(field.description for field in own.model_fields.values())


def test_checking_the_config_imports_no_method():
    program = (
        "import sys, pathlib; from segue.pipeline.config import load_config; from segue import methods; "
        f"methods.available(methods.declared(load_config(pathlib.Path({str(ROOT)!r}), {{}})), ['titles']); "
        "print(*sys.modules)"
    )
    imported = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT / "workflow", text=True).split()
    assert "segue.methods" in imported
    assert not {"torch", "implicit", "nltk", "numba", "polars"} & set(imported)


def test_a_report_gives_away_no_folder(tmp_path):
    (file := tmp_path / "file.csv").touch()
    given = dict.fromkeys(("playlists", "tracks", "queries", "results", "crawl_dir"), str(file)) | {
        "samples": {"queries": str(file), "answers": str(file)},
        "outside": {"theirs": {"file": str(file)}},
        "discover": {"genres": {"parents": str(file)}},
        "recommend": {"exclude": str(file)},
    }
    config = load_config(ROOT, given)
    assert str(tmp_path) not in str(reported(config))
    assert (reported(config)["samples"]["queries"], config["samples"]["queries"]) == ("file.csv", str(file))
