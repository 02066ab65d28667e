/** Readers for Ascend and PyTorch Kineto profiles. They are services, so nothing is exported. */
module dev.rankscope.formats {
    requires dev.rankscope.core;
    requires java.sql;
    requires org.xerial.sqlitejdbc;
    requires tools.jackson.core;
    requires tools.jackson.jr.ob;

    provides dev.rankscope.core.data.ProfileFormat with
            dev.rankscope.formats.ascend.AscendFormat,
            dev.rankscope.formats.kineto.KinetoFormat;
}
