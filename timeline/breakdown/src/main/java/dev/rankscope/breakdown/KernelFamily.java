package dev.rankscope.breakdown;

import com.google.common.base.Ascii;
import java.util.Arrays;
import java.util.regex.Pattern;

/** What a kernel does, judged by its name. The first family that fits is taken. */
public enum KernelFamily {
    /** Kernels that a compiler wrote. */
    GENERATED("^triton_"),
    /** Attention of any make. */
    ATTENTION("attn|attention|fmha|flash_"),
    /** Convolutions and their gradients. */
    CONVOLUTION("conv(?!ert)|fprop|dgrad|wgrad|igemm_|scudnn"),
    /** Products of matrices. */
    MATRIX_MULTIPLY("(?<!fb)gemm|gemv|nvjet|cijk_|matmul"),
    /** Layer, batch and RMS norms. */
    NORMALISATION("norm|bn_fw|bn_bw"),
    /** Embedding tables. */
    EMBEDDING("embedding"),
    /** Updates of weights. */
    OPTIMISER("multi_tensor_apply|adam"),
    /** Sums, softmax and sorting. */
    REDUCTION("reduce|softmax|sort"),
    /** Elementwise arithmetic and copying kernels. */
    ELEMENTWISE("elementwise|copy"),
    /** Any other compute. */
    OTHER(""),
    /** Communication, waiting included. */
    COMMUNICATION("");

    @SuppressWarnings("ImmutableEnumChecker") // A pattern is immutable.
    private final Pattern names;

    KernelFamily(String fragments) {
        names = Pattern.compile(fragments);
    }

    static KernelFamily ofCompute(String kernel) {
        String name = Ascii.toLowerCase(kernel);
        return Arrays.stream(values())
                .filter(family -> family.names.matcher(name).find())
                .findFirst()
                .orElseThrow();
    }

    /** Returns the name as tables spell it, such as {@code matrix multiply}. */
    @Override
    public String toString() {
        return Ascii.toLowerCase(name()).replace('_', ' ');
    }
}
