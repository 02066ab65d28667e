package dev.rankscope.scheduling;

import java.util.Optional;

/**
 * What a job asked Slurm for, and what it got.
 *
 * @param allocated empty for a job that has not started
 * @param exclusive whether it is known to have asked for whole nodes; an allocation of whole nodes says so too
 * @param nodeList the nodes on which it really ran, such as {@code gpu[01-04]}
 */
public record Request(
        Resources requested, Optional<Resources> allocated, boolean exclusive, Optional<String> nodeList) {
    /** Returns a request for shared nodes. */
    public static Request of(Resources requested) {
        return new Request(requested, Optional.empty(), false, Optional.empty());
    }
}
