package dev.rankscope.scheduling.log;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableMap;
import dev.rankscope.scheduling.Column;
import dev.rankscope.scheduling.LogReader;
import java.time.ZoneId;
import java.util.Optional;

/** What a caller says of a log that cannot be told from its content. An empty header or delimiter says nothing. */
public record LogHints(
        boolean gpus,
        ImmutableMap<Column, String> columns,
        ImmutableList<String> header,
        String delimiter,
        Optional<LogReader.DateOrder> dateOrder,
        ZoneId zone) {}
