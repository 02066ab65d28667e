package dev.rankscope.core;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;

/**
 * Charts and tables that answer one question, and that a report shows together.
 *
 * @param text how to read them
 * @param supports the kinds of finding that they are evidence for
 * @param background whether they only describe, and so must not be taken for a verdict
 */
public record Section(
        String title,
        String text,
        ImmutableSet<String> supports,
        boolean background,
        ImmutableList<Chart> charts,
        ImmutableList<Table> tables) {}
