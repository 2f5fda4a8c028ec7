import json

import pytest

from tests.review import studio
from validate_layout.common.errors import InputError
from validate_layout.model.result import Result
from validate_layout.store.root import OutsideRoot, Root


@pytest.fixture
def root(tmp_path):
    studio.make_project(tmp_path / "root")
    (tmp_path / "elsewhere").mkdir()
    return Root(tmp_path / "root")


def test_a_path_stays_inside(root, tmp_path):
    (root.folder / "out").symlink_to(tmp_path / "elsewhere")
    (root.folder / "in").symlink_to(root.folder / "projects")
    (tmp_path / "elsewhere/back.jpg").symlink_to(root.folder / "a.jpg")
    for path in ("a.jpg", "in/new/a.jpg", ".", root.folder / "a.jpg"):
        assert root.inside(path) == root.folder / path
    for path in ("..", "../root2/a.jpg", "out/a.jpg", "out/../a.jpg", "out/back.jpg", tmp_path, "a\0.jpg"):
        with pytest.raises(OutsideRoot):
            root.inside(path)
    with pytest.raises(InputError, match="is a URL"):
        root.inside("http://127.0.0.1/a.jpg")


@pytest.mark.parametrize(
    "link", ["notes.md", "references/hall.jpg", ".validate-layout", "renders/diff_loft_result.json"]
)
def test_a_project_is_refused_where_a_file_of_its_own_leads_outside(root, tmp_path, link):
    (root.project("Smith flat").folder / link).symlink_to(tmp_path / "elsewhere")
    with pytest.raises(OutsideRoot, match=link):
        root.project("Smith flat")


def test_nor_may_its_settings_or_its_folder_lead_outside(root, tmp_path):
    project = root.project("Smith flat")
    (project.renders_folder / "linked.png").symlink_to(tmp_path / "elsewhere/a.png")
    (root.folder / "projects/linked").symlink_to(studio.make_project(tmp_path / "elsewhere"))
    assert root.projects() == [root.project("smith flat")]
    project.settings_file.write_text(json.dumps({"logo": "../../../elsewhere/logo.png"}))
    for name in ("Smith flat", "linked", "../elsewhere/projects/Smith flat"):
        with pytest.raises(OutsideRoot):
            root.project(name)


def test_a_result_file_may_name_nothing_outside(root, tmp_path):
    def result(**paths):
        return Result(ssim_score=1, edge_iou=1, pixels_changed_pct=0, **paths)

    inside, outside = str(root.folder / "a.png"), str(tmp_path / "a.png")
    assert root.holds_result(result(reference=inside, render=inside))
    for paths in ({"reference": outside}, {"ignore": (outside,)}, {"render_depth": outside}):
        assert not root.holds_result(result(render=inside, **paths))
