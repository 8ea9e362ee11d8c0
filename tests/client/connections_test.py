"""The connection that calls share, and what the machine says about the network."""

import asyncio
import os
import ssl
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from jevc.client import network
from jevc.client.asking import aask, ask
from jevc.errors import ApiError
from tests.support.machine import program
from tests.support.stub import Fault, Stub

MODEL = "jev-1.14.0"
QUESTIONS = {"n": {"type": "noul", "instructions": "N?"}}
FORKS = f"""
import os
from jevc.client.asking import ask

def calls(numbers):
    for n in numbers:
        assert ask({MODEL!r}, {{"n": n}}, {QUESTIONS!r}).answers["n"]["noul"] == n / 100

calls([0])
child = os.fork()
calls(range(1, 20) if child else range(50, 70))
if child:
    assert os.waitpid(child, 0)[1] == 0
    calls([20])
"""


def echo(id, question, state):
    return state["n"] / 100


@pytest.fixture
def stub(monkeypatch):
    with Stub(echo) as stub:
        yield stub.use(monkeypatch)


def noul(n):
    return ask(MODEL, {"n": n}, QUESTIONS).answers["n"]["noul"]


def ports(requests):
    return {request.port for request in requests}


def test_calls_keep_one_connection_and_outlive_its_loss(stub):
    assert [noul(n) for n in range(20)] == [n / 100 for n in range(20)]
    assert len(ports(stub.requests)) == 1
    stub.script(Fault(drop=True))
    assert noul(7) == 0.07


def test_threads_get_their_own_answers(stub):
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(noul, range(60))) == [n / 100 for n in range(60)]
    assert len(ports(stub.requests)) <= 8


def test_each_event_loop_keeps_its_own_connection(stub):
    async def calls():
        return [await aask(MODEL, {"n": n}, QUESTIONS) for n in range(5)]

    for _ in range(2):
        assert asyncio.run(calls())[-1].answers["n"]["noul"] == 0.04
    assert len(ports(stub.requests)) == 2


@pytest.mark.skipif(not hasattr(os, "fork"), reason="this system has no fork")
def test_forked_child_leaves_its_parents_connection_alone(stub):
    subprocess.run([sys.executable, "-c", FORKS], check=True)
    in_child = ports(request for request in stub.requests if request.body["state"]["n"] >= 50)
    in_parent = ports(request for request in stub.requests if request.body["state"]["n"] < 50)
    assert (len(in_child), len(in_parent), in_child & in_parent) == (1, 1, set())


def test_changed_variables_are_obeyed(stub, monkeypatch):
    noul(1)
    monkeypatch.setenv("TYPESAFE_API_KEY", "another-dummy")
    noul(1)
    assert stub.requests[1].headers["authorization"] == "Bearer another-dummy"


def test_ipv6_range_in_no_proxy(stub, monkeypatch):
    with Stub() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        monkeypatch.setenv("no_proxy", "fd00::/8,::1/128,127.0.0.0/8")
        assert noul(3) == 0.03
    assert proxy.requests == []


# `proxy_for` opens no connection.
@pytest.mark.parametrize(
    ("entries", "host", "is_direct"),
    [
        ("fd00::/8", "[fd00::1]:8000", True),
        ("fd00::/8", "[fe00::1]", False),
        ("fd00::/8, 10.0.0.0/8", "10.1.2.3", True),
        ("::1", "[::1]", True),
        ("[::1]:8000", "[::1]:8000", True),
        ("0.0.1", "127.0.0.1", False),
        ("a.invalid", "models.A.invalid", True),
        ("*.a.invalid", "models.a.invalid", True),
        ("https://a.invalid", "a.invalid", True),
        ("a.invalid", "data.invalid", False),
        ("a.invalid:443", "a.invalid", True),
        ("a.invalid:8000", "a.invalid", False),
        ("b.invalid,*", "a.invalid", True),
        ("", "a.invalid", False),
    ],
)
def test_no_proxy(monkeypatch, entries, host, is_direct):
    monkeypatch.setenv("https_proxy", "127.0.0.1:0")
    monkeypatch.setenv("no_proxy", entries)
    assert network.proxy_for(f"https://{host}/v1") == (None if is_direct else "http://127.0.0.1:0")


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere the system's store is no file")
def test_certificate_that_only_the_system_trusts(tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    make = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=stub -addext"
    files = ["subjectAltName=IP:127.0.0.1", "-out", certificate, "-keyout", key]
    subprocess.run([program("openssl"), *make.split(), *files], check=True, capture_output=True)
    served = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    served.load_cert_chain(certificate, key)
    monkeypatch.delenv("SSL_CERT_FILE", raising=False)
    monkeypatch.delenv("SSL_CERT_DIR", raising=False)
    with Stub(echo, tls=served) as stub, pytest.raises(ApiError, match="certificates"):
        stub.use(monkeypatch)
        noul(1)
    system = ssl.get_default_verify_paths()._replace(openssl_cafile=str(certificate))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: system)
    with Stub(echo, tls=served) as stub:
        stub.use(monkeypatch)
        assert noul(1) == 0.01
