"""The loaders, against a server on loopback that serves made-up files."""

import gzip
import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import numpy as np
import pytest

from svmqp.data import download, load_digits, load_proteins, load_usps, public
from svmqp.errors import InputError

DIGITS = gzip.compress(b"6.0000 -1 0.5 -0.000 1 \n2.0000 1 1 -1 0.25 \n")
FASTA = b">P1\nMK V\nLA >P2 GG\nA\n"
DIGITS_DIGEST = hashlib.sha256(np.array([6, -1, 0.5, 0, 1, 2, 1, 1, -1, 0.25], "<f8").tobytes())
FASTA_DIGEST = hashlib.sha256(b"MKVLA\nGGA")


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        good = DIGITS if self.path.endswith(".gz") else FASTA
        status, body, unsent = self.server.answer or (200, good, 0)
        if status:
            self.send_response(status)
            self.send_header("Content-Length", str(len(body) + unsent))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch, tmp_path):
    """Every address points here, so that no test can reach a real one."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.answer = [], None
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for key, remote in public.REMOTES.items():
            url = f"http://127.0.0.1:{server.server_port}/{remote.path}"
            monkeypatch.setitem(public.REMOTES, key, replace(remote, url=url))
        monkeypatch.setenv("SVMQP_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()


@pytest.fixture
def cache(monkeypatch, tmp_path):
    """An empty cache, with the made-up files as the published ones."""
    monkeypatch.delenv("SVMQP_DATA", raising=False)
    for key, remote in public.REMOTES.items():
        digest = DIGITS_DIGEST if remote.path.endswith(".gz") else FASTA_DIGEST
        monkeypatch.setitem(public.REMOTES, key, replace(remote, digest=digest.hexdigest()))
    return tmp_path / "cache"


def test_a_file_is_downloaded_once(server, cache):
    for _ in range(2):
        train, _ = load_usps()
        assert train.X.tolist() == [[-1, 0.5, 0, 1], [1, 1, -1, 0.25]]
        assert train.y.tolist() == [6, 2] and "Le Cun" in str(train)
    assert server.requests == ["/usps/zip.train.gz", "/usps/zip.test.gz"]


def test_untidy_fasta(cache):
    proteins = load_proteins()
    assert proteins.sequences == ("MKVLA", "GGA") * 2
    assert proteins.y.tolist() == [1, 1, -1, -1] and "Chou" in str(proteins)


BROKEN = {
    "not found": (404, b"", 0),
    "hung up": (None, b"", 0),
    "broke off": (200, DIGITS[:20], 50),
    "cut short": (200, DIGITS[:20], 0),
    "login page": (200, b"<html>Sign in</html>", 0),
    "other numbers": (200, gzip.compress(b"6 1 1 1 1\n2 1 1 1 1\n"), 0),
    "too large": (200, DIGITS + bytes(2000), 0),
}


@pytest.mark.parametrize("load", [load_usps, load_proteins])
@pytest.mark.parametrize("fault", BROKEN)
def test_a_broken_download_leaves_nothing(server, cache, monkeypatch, load, fault):
    monkeypatch.setattr(download, "MAX_DOWNLOAD_BYTES", 1000)
    server.answer = BROKEN[fault]
    with pytest.raises(InputError, match=r"save it as .*cache.*(zip\.train|extracell).*SVMQP_DATA"):
        load()
    assert not [path for path in cache.rglob("*") if path.is_file()]


def test_a_broken_file_in_the_cache_is_replaced(cache):
    load_usps()
    (cache / "usps/zip.test.gz").write_bytes(DIGITS[:20])
    load_usps()
    assert (cache / "usps/zip.test.gz").read_bytes() == DIGITS


def test_the_users_folder_comes_first_and_is_never_changed(server, cache, tmp_path, monkeypatch):
    monkeypatch.setenv("SVMQP_DATA", str(tmp_path))
    (tmp_path / "protein").mkdir()
    (tmp_path / "protein/extracell.fasta").write_bytes(FASTA.replace(b"\n", b"\r\n"))
    load_proteins()
    assert server.requests == ["/protein/mitochondrion.fasta"]
    (tmp_path / "protein/extracell.fasta").write_bytes(b">P1\nMK")
    with pytest.raises(InputError, match="differs from the published"):
        load_proteins()
    assert (tmp_path / "protein/extracell.fasta").read_bytes() == b">P1\nMK"


@pytest.mark.slow
def test_the_published_sets(public_data):
    train, test = load_usps()
    assert train.X.shape == (7291, 256)
    expected = np.loadtxt(public_data / "usps/zip.test.gz")
    assert np.array_equal(np.column_stack([test.y, test.X]), expected)
    proteins = load_proteins()
    assert (np.sum(proteins.y > 0), np.sum(proteins.y < 0)) == (325, 307)
    assert set("".join(proteins.sequences)) == set("ACDEFGHIKLMNPQRSTVWY")


def test_the_offline_digits():
    train, test = load_digits()
    assert (train.X.min(), train.X.max(), len(train.y) + len(test.y)) == (-1, 1, 1797)
    assert set(test.y) == set(range(10)) and not set(train.lines) & set(test.lines)
