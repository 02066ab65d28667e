package dev.rankscope.formats;

import com.google.common.base.Ascii;
import com.google.common.math.LongMath;

/** The sizes of tensor elements, under the names that PyTorch and HCCL use. */
public final class DataTypes {
    private DataTypes() {}

    /** Returns the size of a message, or -1 if the count or the type is unknown. */
    public static long bytes(long elements, String type) {
        String name = Ascii.toLowerCase(type).replace("c10::", "");
        int size = switch (name) {
            case "byte", "char", "bool", "int8", "uint8", "unsigned char", "signed char", "hif8" -> 1;
            case "half", "bfloat16", "short", "short int", "fp16", "bfp16", "int16", "uint16" -> 2;
            case "float", "int", "fp32", "int32", "uint32" -> 4;
            case "double", "long", "long int", "fp64", "int64", "uint64", "complexfloat" -> 8;
            case "int128", "complexdouble" -> 16;
            default -> name.startsWith("float8") || name.startsWith("fp8") ? 1 : -1;
        };
        return elements < 0 || size < 0 ? -1 : LongMath.saturatedMultiply(elements, size);
    }
}
