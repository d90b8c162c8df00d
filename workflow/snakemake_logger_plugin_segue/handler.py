"""The brief terminal: a logger plugin that shows progress, warnings, and how the run ended.

Snakemake writes its full output to its own log file whatever a plugin shows.
"""

import logging
import os
import re
import sys
import threading
import time
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent

from snakemake_logger_plugin_segue.forecast import Forecast, Plan

PREFIX = "segue: "
JOB_EVENTS = (LogEvent.JOB_INFO, LogEvent.JOB_FINISHED, LogEvent.JOB_ERROR)
# What Snakemake says of every failed job. The job's log has the cause, which the workflow reads out at the end.
NO_CAUSE = re.compile(r"CalledProcessError in file|Exiting because a job execution failed|At least one job did not")
# The pause between two lines of progress grows with the run, so that an hour's run takes about 40 of them.
SHORTEST_PAUSE_SECONDS, PAUSE_SHARE = 10, 1 / 8


class LogHandler(LogHandlerBase):
    writes_to_stream = True
    writes_to_file = has_filter = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        asked = self.common_settings
        self._shows_all = asked.dryrun or asked.verbose or asked.debug_dag or asked.printshellcmds or asked.quiet
        self._stream = sys.stdout if asked.stdout else sys.stderr
        # Until segue speaks, this may be a command such as --list-rules, whose answer is what Snakemake says.
        self._held: list[str] | None = []
        self._causes: list[str] = []
        self._remote_jobs: set[int] = set()
        self._forecast: Forecast | None = None
        self._ended = threading.Event()

    def emit(self, record: logging.LogRecord) -> None:
        text = self.format(record)
        if self._shows_all:
            self._show(text)
        elif text.startswith(PREFIX):
            self._held = None
            if record.levelno >= logging.ERROR:
                self._causes.append(text)
            else:
                self._show(text)
            if plan := getattr(record, "plan", None):
                self._begin(Plan.of(**plan))
        elif self._forecast and hasattr(record, "event") and record.event in JOB_EVENTS:
            self._follow(self._forecast, vars(record), text)
        elif record.levelno >= logging.WARNING:
            if record.levelno >= logging.ERROR:
                self._held = None
            if not (self._forecast and NO_CAUSE.search(text)):
                self._show(text)
        elif self._held is not None:
            self._held.append(text)

    def close(self) -> None:
        """Logging calls this once more when Python exits."""
        if not self._ended.is_set():
            self._ended.set()
            stopped = [PREFIX + self._forecast.stopped()] if self._forecast and not self._forecast.is_done else []
            for text in [*(self._held or ()), *stopped, *dict.fromkeys(self._causes)]:
                self._show(text)
        super().close()

    def _begin(self, plan: Plan) -> None:
        self._forecast = Forecast(plan, time.monotonic())
        if plan.is_predictable:
            # The jobs inherit this: their own bars would run into the lines of progress.
            os.environ.setdefault("TQDM_DISABLE", "1")
            threading.Thread(target=self._show_progress, args=[self._forecast], daemon=True).start()

    def _follow(self, forecast: Forecast, fields: dict[str, Any], text: str) -> None:
        event = fields["event"]
        if event == LogEvent.JOB_INFO:
            forecast.start(fields["jobid"], time.monotonic())
            if not fields["local"]:
                self._remote_jobs.add(fields["jobid"])
        elif event == LogEvent.JOB_FINISHED:
            forecast.finish(fields["job_id"], time.monotonic())
        else:
            forecast.fail(fields["jobid"])
            # Only this names the scheduler's status and log.
            if fields["jobid"] in self._remote_jobs:
                self._show(text)

    def _show_progress(self, forecast: Forecast) -> None:
        while not self._ended.wait(max(SHORTEST_PAUSE_SECONDS, PAUSE_SHARE * (time.monotonic() - forecast.began))):
            with self.lock:  # type: ignore[union-attr]
                if not (forecast.is_done or self._ended.is_set()):
                    self._show(forecast.line(time.monotonic()))

    def _show(self, text: str) -> None:
        if text not in ("", "None"):
            print(text, file=self._stream, flush=True)
