import dev.rankscope.advisor.*
import dev.rankscope.collectives.*
import dev.rankscope.core.*
import dev.rankscope.core.data.*
import dev.rankscope.breakdown.*
import dev.rankscope.microbatch.*
import dev.rankscope.report.*
import dev.rankscope.scheduling.*
import dev.rankscope.testkit.*
import java.time.*
import static dev.rankscope.testkit.RankscopeAssertions.assertThat
System.out.println("""
    Three lines to try:
      var profile = Profile.open("%s")
      var diagnosis = SlowRanks.in(profile).diagnose()
      Report.of(diagnosis).writeHtml("report.html")
    """.formatted(Path.of(System.getProperty("rankscope.root", "."), "examples", "sample")));
