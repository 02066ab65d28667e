package dev.rankscope.scheduling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rankscope.core.InputException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JobLogTest {
    private static final long APRIL_30 = 1_588_280_635;

    @TempDir
    Path folder;

    private Path file(String text) throws IOException {
        return Files.writeString(folder.resolve("log.txt"), text);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "id,username,numCores,startTime,cpuSecs\r7,ann,28,2020/04/30 21:03:55,11192",
                "\uFEFFJobs in April;;\r\n\r\nID;USER;Cores;Submit Time;Run time\r\n;;;;\r\n7;ann;28,0;30.04.2020 21:03:55;3:06:32\r\n",
                "job_id\tuser\tcpus\tsubmitted\tduration\n7\t ann \t28\t4/30/20 9:03:55 PM\t11,192\n",
                "id,user,cores,submit,runtime\n7,ann,28,\"Apr 30, 2020 21:03:55\",11192.4\nid,user,cores,submit,runtime\n",
                "id,user,cores,submit,runtime\n7,ann,28,2020-05-01T05:03:55.120+08:00,11192",
                "JobID|JobName|User|Submit|Elapsed|NCPUS|SubmitLine|State|\n7|a|ann|2020-04-30T21:03:55|03:06:32|28|x\nz|DONE|\n7.batch|||2020-04-30T21:03:55|1:00|28|||\n",
                "JobID  User     State              Submit ElapsedRaw NCPUS\n----- ----- --------- ------------------- ---------- -----\n    7   ann GONE by 1 2020-04-30T21:03:55      11192    28\n",
                "; UnixStartTime: 1588280600\n 7 35 -1 11192 -1 1.5 -1 28 -1 -1 1 ann -1 -1 -1 -1 -1 -1 extra\n",
            })
    void oneJobInEveryForm(String text) throws IOException {
        JobLog log = JobLog.open(file(text));
        assertThat(log.jobs()).containsExactly(Job.of("7", APRIL_30, 11192, 28).withUser("ann"));
        assertThat(log.skipped()).isEmpty();
    }

    @Test
    void dateOrderIsSettledByALaterRowOrByTheCaller() throws IOException {
        String doubtful = "submit,runtime,cores\n04/05/2020 10:00,1,1\n";
        assertThatThrownBy(() -> JobLog.open(file(doubtful)))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("04/05/2020", "dateOrder");
        assertThat(JobLog.open(file(doubtful + "04/30/2020 10:00,1,1\n")).jobs().get(0))
                .isEqualTo(JobLog.reader()
                        .dateOrder(LogReader.DateOrder.MONTH_FIRST)
                        .open(file(doubtful))
                        .jobs()
                        .get(0));
    }

    @Test
    void aMalformedRowIsReportedWithItsLine() throws IOException {
        JobLog log = JobLog.reader()
                .column(Column.SUBMIT, "when")
                .open(file("title\nwhen,runtime,cores\n1,1,1\n\n2,soon,1\n3,1,1\n"));
        assertThat(log.jobs()).hasSize(2);
        assertThat(log.warnings()).singleElement().asString().contains("line 5", "'soon'");
        assertThatThrownBy(() -> JobLog.open(file("JobID|JobName|AllocCPUS|State\n1|a|1|DONE\n")))
                .hasMessageContaining("sacct -a");
    }

    @Test
    void gpusArraysAndJsonAreRead() throws IOException {
        JobLog arrays = JobLog.reader()
                .gpus()
                .header("JobID", "Submit", "ElapsedRaw", "AllocTRES", "TimelimitRaw")
                .open(file("7_[1-3,9%2]|2020-04-30T21:03:55|5|cpu=8,gres/gpu:a100=2,gres/gpu=2,gres/gpumem=80|2\n"));
        assertThat(arrays.jobs()).extracting(Job::id).containsExactly("7_1", "7_2", "7_3", "7_9");
        assertThat(arrays.jobs().get(0)).extracting(Job::size, Job::limit).containsExactly(2, OptionalLong.of(120));
        JobLog json = JobLog.open(file("""
                {"meta": {}, "jobs": [{"job_id": 1, "time": {"submission": 5, "start": 6, "end": 0}},
                 {"job_id": 2, "user": "ann", "time": {"submission": 5, "start": 6, "end": 9, "limit": {"set": true, "infinite": false, "number": 2}},
                  "tres": {"allocated": [{"type": "cpu", "name": null, "count": 4}]}}]}
                """));
        assertThat(json.jobs())
                .containsExactly(Job.of("2", 5, 3, 4)
                        .withUser("ann")
                        .withLimit(120)
                        .withRecordedStart(6)
                        .withRequest(new Request(
                                new Resources(1, 4, 0, 0),
                                Optional.of(new Resources(1, 4, 0, 0)),
                                false,
                                Optional.empty())));
        assertThat(json.skipped()).hasSize(1);
    }

    @Test
    void aHugeJsonFieldIsRefusedAndAHugeListOfStepsIsNot(@TempDir Path scratch) throws IOException {
        String huge = "[" + "{},\n".repeat(1 << 19) + "{}]";
        String job = "{\"jobs\":[{\"job_id\":1,\"time\":{\"submission\":1,\"start\":2,\"end\":5},\"%s\":%s}]}";
        assertThat(JobLog.open(Files.writeString(scratch.resolve("steps.json"), job.formatted("steps", huge)))
                        .jobs())
                .extracting(Job::runTime)
                .containsExactly(3L);
        Path tres = Files.writeString(scratch.resolve("tres.json"), job.formatted("tres", huge));
        assertThatThrownBy(() -> JobLog.open(tres))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("limit");
    }
}
