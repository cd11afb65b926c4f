import bz2
import gzip
import lzma
import os
import threading
from pathlib import Path

import pytest

from crawler.errors import UserError
from crawler.files.opening import extension, read_bytes, read_text

TEXT = "Émile Zola was “brave” – and his café’s regulars said so.\nHe died in 1902.\n"
PACKERS = {".gz": gzip.compress, ".bz2": bz2.compress, ".xz": lzma.compress}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_text_reads_the_same_however_it_was_saved(encoding, newline):
    Path("a.txt").write_text(TEXT, encoding, newline=newline)
    assert read_text(Path("a.txt")) == TEXT


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_compressed_file_reads_as_its_contents(suffix):
    path = Path(f"Labels.CSV{suffix.upper()}")
    path.write_bytes(PACKERS[suffix](TEXT.encode()))
    assert (extension(path), read_text(path)) == (".csv", TEXT)


@pytest.mark.parametrize("suffix", PACKERS)
def test_a_compressed_file_that_is_cut_short_is_refused(suffix):
    path = Path(f"a.txt{suffix}")
    path.write_bytes(PACKERS[suffix](TEXT.encode())[:-9])
    with pytest.raises(UserError, match=f"{path} is damaged or cut short"):
        read_text(path)


def test_an_accent_far_into_plain_text_is_read():
    Path("a.txt").write_text("plain text\n" * 400_000 + TEXT, "utf-8")
    assert read_text(Path("a.txt")).endswith(TEXT)


def test_a_stray_byte_spoils_only_itself_and_is_shown(caplog):
    Path("a.txt").write_bytes(TEXT.encode() + b"It cost \xa3 5.")
    assert read_text(Path("a.txt")) == f"{TEXT}It cost \ufffd 5."
    assert "a.txt has stray bytes: '\ufffd'" in caplog.text


def test_a_pipe_is_read():
    os.mkfifo("pipe")
    threading.Thread(target=Path("pipe").write_bytes, args=[TEXT.encode()]).start()
    assert read_text(Path("pipe")) == TEXT


@pytest.mark.parametrize(
    ("name", "cause"), [("absent", "no such file"), (".", "directory"), ("a.png", "not a text")]
)
def test_what_is_not_a_text_file_is_refused(name, cause):
    Path("a.png").write_bytes(b"\x89PNG\r\n\x1a\n" + bytes(range(32)) * 50)
    with pytest.raises(UserError, match=cause):
        read_text(Path(name))


def test_a_limit_is_on_the_decompressed_size():
    Path("a.gz").write_bytes(gzip.compress(bytes(1000)))
    assert len(read_bytes(Path("a.gz"), 1000)) == 1000
    with pytest.raises(UserError, match="over 999 bytes"):
        read_bytes(Path("a.gz"), 999)
