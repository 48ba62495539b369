import pytest

from helpers._io.sources import resolve
from helpers.errors import InputError


@pytest.fixture
def root(tmp_path):
    for name in ["b.txt", "AA/wiki_01", "AA/wiki_00", "odd [1].txt", ".git/HEAD", "AA/.DS_Store"]:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("a")
    (tmp_path / "empty").mkdir()
    return tmp_path


def names(source):
    return [path.name for path in resolve(source)]


def test_a_folder_is_walked_in_order_without_hidden_files(root):
    assert names(root) == names(f"{root}/**") == ["wiki_00", "wiki_01", "b.txt", "odd [1].txt"]


def test_globs_lists_and_names_that_look_like_globs(root):
    assert names(f"{root}/*/wiki_*") == ["wiki_00", "wiki_01"]
    assert names([f"{root}/odd [1].txt", root / "b.txt"]) == ["odd [1].txt", "b.txt"]


def test_a_file_that_is_named_twice_is_read_once(root):
    first = root / "AA" / "wiki_00"
    (root / "AA" / "x_soft").symlink_to(first)
    (root / "AA" / "x_hard").hardlink_to(first)
    again = [first, first, root / "AA" / ".." / "AA" / "wiki_00", root / "AA", f"{root}/*/wiki_*"]
    assert names(again) == ["wiki_00", "wiki_01"]


def test_a_loop_of_links_ends(root):
    (root / "AA" / "loop").symlink_to(root / "AA")
    assert names(root / "AA") == ["wiki_00", "wiki_01"]


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "no such.*wikitext-2"), ("*.gz", "matches"), ("empty", "empty")]
)
def test_a_source_without_files_says_why(root, name, cause):
    with pytest.raises(InputError, match=cause):
        resolve(root / name)


@pytest.mark.parametrize("source", ["", [], None, 3, b"a", [["a"]], "a\0b"])
def test_what_is_no_source_is_refused(source):
    with pytest.raises(InputError, match="file, folder, glob or name"):
        resolve(source)
