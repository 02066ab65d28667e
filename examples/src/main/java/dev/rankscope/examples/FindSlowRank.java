package dev.rankscope.examples;

import dev.rankscope.collectives.Diagnosis;
import dev.rankscope.collectives.SlowRanks;
import dev.rankscope.core.Profile;
import dev.rankscope.report.Report;

/** The main job: diagnoses the profile in the first argument, and writes a report to the second. */
public final class FindSlowRank {
    private FindSlowRank() {}

    public static void main(String[] args) {
        Diagnosis diagnosis = SlowRanks.in(Profile.open(args[0])).diagnose();
        System.out.println(diagnosis.summary());
        Report.of(diagnosis).writeHtml(args[1]);
    }
}
