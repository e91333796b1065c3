"""Real PostgreSQL, Redis, Caddy and llama.cpp servers, on loopback and in throw-away folders."""

import itertools
import os
import shutil
import signal
import socket
import subprocess
import tempfile
from pathlib import Path

import httpx2
import psycopg
import redis

from tests.processes import wait_for

CHECKOUT = Path(__file__).parents[2]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Server:
    """Use it in a `with` block. After `stop`, `start` brings it back on the same port."""

    user = None

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="hypoweb-server-")), free_port()
        self.log = self.folder / "log"
        if self.user:
            shutil.chown(self.folder, self.user)
        self.prepare()
        self.start()
        return self

    def __exit__(self, *exception):
        self.stop()
        shutil.rmtree(self.folder)

    def prepare(self):
        pass

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command(), cwd=self.folder, user=self.user, stdout=log, stderr=log
            )

        def ready():
            assert self.process.poll() is None, self.log.read_text()
            return self.answers()

        wait_for(ready)

    def stop(self):
        """As in a crash: nothing is written on the way out."""
        self.process.send_signal(self.crash)
        self.process.wait()


class Postgres(Server):
    crash = signal.SIGQUIT
    user = "postgres" if os.geteuid() == 0 else None  # It refuses to run as root.

    def __init__(self, *, durable=False):
        """Unless `durable`, it survives its own crash but not the machine's, and is faster."""
        self.fsync, self.numbers = "on" if durable else "off", itertools.count()

    @staticmethod
    def installed():
        """The folder of its programs, which Debian keeps off the PATH."""
        debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
        initdb = shutil.which("initdb", path=os.pathsep.join([*os.get_exec_path(), *debian]))
        return initdb and Path(initdb).resolve().parent

    def prepare(self):
        options = ["-U", "hypoweb", "--auth=trust", "-E", "UTF8", "--locale=C.UTF-8", "--no-sync"]
        command = [self.installed() / "initdb", "data", *options]
        subprocess.run(command, cwd=self.folder, user=self.user, check=True, capture_output=True)

    def command(self):
        return [
            *(self.installed() / "postgres", "-D", "data", "-h", "127.0.0.1", "-k", ""),
            *("-p", str(self.port), "-c", f"fsync={self.fsync}", "-c", "max_connections=300"),
            *("-c", "jit=off"),  # Compiling queries takes seconds, and the tables are tiny.
        ]

    def answers(self):
        try:
            psycopg.connect(self.url("postgres")).close()
        except psycopg.OperationalError:
            return False
        return True

    def url(self, name):
        return f"postgres://hypoweb@127.0.0.1:{self.port}/{name}"

    def new_database(self, copy_of="template1"):
        """Returns its address. `copy_of` is the name or address of another."""
        name = f"site{next(self.numbers)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as database:
            database.execute(f"CREATE DATABASE {name} TEMPLATE {copy_of.rpartition('/')[2]}")
        return self.url(name)


class Redis(Server):
    """It keeps nothing on disk, so it always starts empty."""

    crash = signal.SIGKILL

    @staticmethod
    def installed():
        return shutil.which("redis-server")

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def command(self):
        return ["redis-server", "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def answers(self):
        try:
            with redis.Redis.from_url(self.url) as client:
                return client.ping()
        except redis.ConnectionError:
            return False


class Caddy(Server):
    """The project's Caddyfile on loopback, with a certificate that no store is told to trust."""

    crash = signal.SIGKILL

    def __init__(self, web_port):
        self.web_port, self.plain_port = web_port, free_port()

    @staticmethod
    def installed():
        return shutil.which("caddy")

    @property
    def url(self):
        return f"https://localhost:{self.port}"

    @property
    def authority(self):
        return self.folder / "caddy/pki/authorities/local/root.crt"

    def prepare(self):
        options = ["default_bind 127.0.0.1", "skip_install_trust", f"http_port {self.plain_port}"]
        text = (CHECKOUT / "Caddyfile").read_text().replace("{", "\n".join(["{", *options]), 1)
        (self.folder / "Caddyfile").write_text(
            text.replace("web:8000", f"127.0.0.1:{self.web_port}")
        )

    def command(self):
        folders = [f"XDG_{kind}_HOME={self.folder}" for kind in ("DATA", "CONFIG")]
        return ["env", f"HYPOWEB_DOMAIN=localhost:{self.port}", *folders, "caddy", "run"]

    def answers(self):
        return "certificate obtained successfully" in self.log.read_text()


class LlamaCpp(Server):
    crash = signal.SIGKILL

    def __init__(self, model, window):
        self.model, self.window = model, window

    @staticmethod
    def installed():
        return shutil.which("llama-server")

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}/v1"

    def command(self):
        # One thread: with more, they wait for each other whenever another test takes a core.
        sizes = ["--ctx-size", str(self.window), "--parallel", "1", "--threads", "1"]
        place = ["--host", "127.0.0.1", "--port", str(self.port)]
        # conda-forge's build has no instructions for half precision, and is far faster without it.
        cache = ["--flash-attn", "off", "--cache-type-k", "q8_0", "--cache-type-v", "f32"]
        model = ["--model", self.model, "--repeat-penalty", "1.15"]  # A tiny model repeats itself.
        return ["env", "OMP_NUM_THREADS=1", "llama-server", *model, *sizes, *cache, *place]

    def answers(self):
        try:
            return httpx2.get(f"{self.url}/health", verify=False).status_code == 200
        except httpx2.TransportError:
            return False
