"""Trawl among other programs: pipes, terminals, signals and full disks."""

import signal

from program import ENDLESS, MANY_ROWS, PATIENCE, ProgramTest, read_screen

WIDE = '[{id: 1, text: "' + "x" * 300 + r'", evil: "\u001b[2J"}]'


class Pipes(ProgramTest):
    def test_rows_stream_and_a_closed_pipe_ends_the_run_quietly(self):
        for name in ("table", "csv", "json"):
            with self.subTest(format=name):
                process = self.start("run", "-e", MANY_ROWS, "--format", name)
                self.assertTrue(process.stdout.readline())
                process.stdout.close()
                self.assertEqual(process.wait(PATIENCE), 0)
                self.assertEqual(process.stderr.read(), b"")

    def test_a_full_disk_is_an_error(self):
        for arguments in (["run", "-e", "[{a: 1}]"], ["run", "-e", MANY_ROWS], ["schema"]):
            with self.subTest(arguments=arguments), open("/dev/full", "wb") as full:
                self.assertIn("No space left", self.failure(4, *arguments, stdout=full))

    def test_nothing_is_cut_or_coloured(self):
        out, err = self.trawl("run", "-e", WIDE)
        self.assertIn("x" * 300, out)
        self.assertNotIn("\x1b", out + err)

    def test_ctrl_c_ends_a_run_that_waits_on_its_reader(self):
        process = self.start("run", "-e", MANY_ROWS, "--format", "csv")
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        self.assertEqual(process.wait(PATIENCE), -signal.SIGINT)


class Terminals(ProgramTest):
    def test_a_table_fits(self):
        _, screen = self.start_on_terminal("run", "-e", WIDE, columns=50, env={"NO_COLOR": "1"})
        shown = read_screen(screen)
        self.assertEqual(max(map(len, shown.splitlines())), 50)
        self.assertIn(r"x…  \x1b[2J", shown)
        self.assertNotIn("\x1b", shown)

    def test_errors_are_coloured(self):
        _, screen = self.start_on_terminal("run", "-e", "[{a: b}]")
        self.assertIn("\x1b[1;31merror", read_screen(screen))

    def test_long_work_shows_progress_and_ctrl_c_wipes_it(self):
        process, screen = self.start_on_terminal("run", "-e", ENDLESS, "--timeout", f"{PATIENCE}s")
        self.assertIn("Running [", read_screen(screen, until="%"))
        process.send_signal(signal.SIGINT)
        self.assertTrue(read_screen(screen).endswith("\r\x1b[K"))
        self.assertEqual(process.wait(PATIENCE), -signal.SIGINT)

    def test_progress_stays_out_of_a_pipe(self):
        err = self.failure(3, "run", "-e", ENDLESS, "--timeout", "700ms")
        self.assertNotIn("Running", err)
