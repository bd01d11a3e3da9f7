package dev.clockwise.profiling.internal.export;

import dev.clockwise.profiling.model.Finding;
import dev.clockwise.profiling.model.Profile;
import dev.clockwise.profiling.model.ThreadAccount;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What there is to show, in no format yet.
 *
 * @param notes sentences on what the figures cover; the first of a profile's is its summary
 * @param accounts shown as bars in HTML; the other formats have the same figures in a table
 * @param tables of which the first is the one that CSV holds
 * @param profile the run whose timeline and histograms the page shows
 */
public record Document(
        String title,
        List<String> notes,
        @Nullable List<Finding> findings,
        List<ThreadAccount> accounts,
        List<Table> tables,
        List<Chart> charts,
        @Nullable Profile profile) {}
