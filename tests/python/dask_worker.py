"""A Dask worker on loopback, which may meet its fate during its Nth task.

    dask_worker.py SCHEDULER [kill|leave N]
"""

import asyncio
import logging
import os
import signal
import sys

import distributed


class Fate(distributed.WorkerPlugin):
    def __init__(self, fate, tasks):
        self.fate = fate
        self.tasks = int(tasks)

    def setup(self, worker):
        self.worker = worker

    def transition(self, key, start, finish, **details):
        if finish != "executing":
            return
        self.tasks -= 1
        if self.tasks == 0 and self.fate == "kill":
            os.kill(os.getpid(), signal.SIGKILL)
        if self.tasks == 0:
            self.worker.loop.add_callback(self.worker.close)


async def work(scheduler, *fate):
    async with distributed.Worker(
        scheduler, host="127.0.0.1", dashboard_address="127.0.0.1:0", nthreads=1, memory_limit=0,
        name=os.getpid(), plugins=[Fate(*fate)] if fate else [],
        silence_logs=logging.CRITICAL, death_timeout=60,
    ) as worker:
        await worker.finished()


asyncio.run(work(*sys.argv[1:]))
