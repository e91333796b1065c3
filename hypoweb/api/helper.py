"""What runs in a helper process: it takes requests, one on each line, and runs their commands."""

import _thread
import io
import json
import os
import queue
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.core.management.base import OutputWrapper
from django.db import connections

from hypoweb import cli
from hypoweb.api.processes import ENDING, READY
from hypoweb.home import open_home


def main() -> None:
    signal.signal(signal.SIGINT, signal.default_int_handler)
    cli.allow_open_files()
    # Whatever a command starts must not read the requests.
    lines = os.fdopen(os.dup(0), encoding="utf-8")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    requests = queue.SimpleQueue[dict[str, Any]]()
    try:
        threading.Thread(target=_listen, args=[lines, requests], daemon=True).start()
        while (request := requests.get()) and _serve(request):
            print(READY, flush=True)
        print(ENDING, flush=True)
    except Exception:
        traceback.print_exc()
        os._exit(1)
    finally:
        os._exit(0)  # `cli._exit` says why it does not exit in the usual way.


def _listen(lines: IO[str], requests: queue.SimpleQueue[dict[str, Any]]) -> None:
    """If the caller is interrupted or dies, its job is cancelled, so that it spends no more."""
    while line := lines.readline().strip():
        requests.put(json.loads(line))
    if sys.platform == "win32":
        _thread.interrupt_main()
    else:
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
    # An interrupt does not wake a thread that is just beginning to wait, or on Windows any thread.
    requests.put({})


def _serve(request: dict[str, Any]) -> bool:
    """Returns whether this process can serve another request."""
    name = request["command"].split()[0]
    answer: dict[str, Any] = {}
    reusable = name not in cli.IN_AN_EMPTY_SITE
    try:
        with cli.site_for(name):
            open_home()  # It may have been deleted since the last request.
            _run(request, answer)
            connections.close_all()
    except Exception as error:
        if os.environ.get("HYPOWEB_TRACEBACK"):
            traceback.print_exc()
        status, message = cli.failure(error)
        answer |= {"error": answer.get("error", message), "bad_input": status == 2}
        reusable = reusable and settings.configured and status == 2
    Path(request["answer"]).write_text(json.dumps(answer), "utf-8")
    return reusable


def _run(request: dict[str, Any], answer: dict[str, Any]) -> None:
    from hypoweb.api.keywords import Keywords  # which needs Django to be set up

    name, *part = request["command"].split()
    command = cli.load(name)
    parser = command.create_parser("hypoweb", name)
    keywords = Keywords(parser, part)
    if request.get("describe"):
        answer |= keywords.describe()
        return
    printed = io.StringIO()
    command.stdout = OutputWrapper(printed)
    command.reword = keywords.reword
    try:
        words = keywords.command_line(request["arguments"], request["keywords"])
        command.execute(**vars(parser.parse_args(words)))
        if hasattr(command, "table_for_python"):  # It is too large to be among the JSON fields.
            answer["table"] = command.table_for_python()
    except Exception as error:
        answer["error"] = keywords.reword(cli.failure(error)[1])
        raise
    finally:
        # A command can print its result and then fail, as `verify` does.
        if printed.getvalue():
            answer["fields"] = json.loads(printed.getvalue())
            summary = map(cli.one_line, command.summarise(answer["fields"]))
            answer["summary"] = keywords.reword("\n".join(summary))


if __name__ == "__main__":
    main()
