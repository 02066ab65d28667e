/** Readers for Ascend, PyTorch Kineto and Nsight Systems profiles. They are services, so nothing is exported. */
module dev.rankscope.formats {
    requires dev.rankscope.core;
    requires java.sql;
    requires com.carrotsearch.hppc;
    requires org.apache.commons.compress;
    requires org.xerial.sqlitejdbc;
    requires tools.jackson.core;
    requires tools.jackson.jr.ob;

    provides dev.rankscope.core.data.ProfileFormat with
            dev.rankscope.formats.ascend.AscendFormat,
            dev.rankscope.formats.file.FileFormat;
}
