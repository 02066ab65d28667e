package dev.rankscope.examples.launcher;

import dev.rankscope.core.Progress;
import java.io.PrintStream;

/** Draws progress on one line of a terminal, and wipes it at the end. */
record ProgressBar(PrintStream terminal) implements Progress {
    private static final int WIDTH = 30;

    @Override
    public void update(String task, int done, int total) {
        int filled = (int) ((long) WIDTH * done / total);
        terminal.print("\r\033[K"
                + (done == total
                        ? ""
                        : task + " [" + "#".repeat(filled) + " ".repeat(WIDTH - filled) + "] " + done + "/" + total));
        terminal.flush();
    }
}
