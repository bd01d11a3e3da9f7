package dev.clockwise.profiling.internal.source;

import java.util.regex.Pattern;

/** The words of OpenCL C that tell what a kernel does. */
final class Words {
    /** Work-items of a group act together. */
    static final Pattern COOPERATION =
            Pattern.compile("barrier|(?:intel_|qcom_)?(?:sub|work)_group_(?!size_hint)\\w+|async_work_group\\w+");

    /** What can tell how work-items are grouped. Assembly and a compiler's own built-ins can tell anything. */
    static final Pattern GROUP = Pattern.compile(COOPERATION.pattern()
            + "|(?:__)?local|get_\\w*(?:local|group)\\w*|(?:__)?asm(?:__)?|enqueue_\\w+|(?:amd|arm|intel)_\\w+"
            + "|_Z\\w+|_cl_\\w+|_(?:local|group|num_groups|global)\\w+"
            + "|__(?!(?:kernel|global|constant|private|read_only|write_only|read_write|attribute|restrict|inline"
            + "|typeof|const|volatile|always_inline|aligned|packed)(?:__)?\\b)[a-z]\\w+");

    /** What can tell the range from a part of it. */
    static final Pattern RANGE = Pattern.compile(
            "get_(?:global_(?:size|offset|linear_id)|num_groups)"
                    + "|(?:__)?asm(?:__)?|enqueue_\\w+|__(?:builtin|nv|spirv|ockl)\\w+|_Z\\w+|_cl_\\w+|_(?:num_groups|global)\\w+");

    static final Pattern ATOMIC = Pattern.compile("atom(?:ic)?_(?:add|sub|inc|dec|min|max|and|or|xor|xchg|cmpxchg)"
            + "|atomic_(?:fetch_|exchange|compare_exchange|flag_|load|store)\\w*");

    /** What locks and signals between work-items are made of. */
    static final Pattern SIGNAL = Pattern.compile("atom(?:ic)?_(?:xchg|cmpxchg)|atomic_work_item_fence"
            + "|atomic_(?:exchange|compare_exchange|flag_|load|store)\\w*|(?:read_|write_)?mem_fence");

    static final Pattern COSTLY_FUNCTION = Pattern.compile(
            "a?(?:sin|cos|tan)(?:h|pi|2)?|sincos|(?:exp|log)(?:2|10|m1|1p)?|pow[nr]?|erfc?|[lt]gamma|cbrt");
    static final Pattern ACCESS = Pattern.compile("\\[|->|v(?:load|store)\\w+|(?:read|write)_image\\w+|" + ATOMIC);
    static final Pattern LOOP = Pattern.compile("for|while|goto");
    static final Pattern NUMBER_TYPE = Pattern.compile("u?(char|short|int|long|half|float|double)(2|3|4|8|16)?");
    static final Pattern FLOATING_TYPE = Pattern.compile("(?:half|float|double)(?:2|3|4|8|16)?");
    static final Pattern DOUBLE_TYPE = Pattern.compile("(?:convert_)?double(?:2|3|4|8|16)?(?:_rt.)?");
    static final Pattern DOUBLE_CONSTANT = Pattern.compile(
            "(?:\\d*\\.\\d*(?<=\\d|\\d\\.)|\\d+(?=[eE]))(?:[eE][-+]?\\d+)?|0[xX][\\p{XDigit}.]+[pP][-+]?\\d+"
                    + "|M_(?:E|LOG2E|LOG10E|LN2|LN10|PI|PI_2|PI_4|1_PI|2_PI|2_SQRTPI|SQRT2|SQRT1_2)");

    /** What gives a floating-point value without taking one. */
    static final Pattern FLOATING = Pattern.compile("(?:convert_|as_)?" + FLOATING_TYPE.pattern() + "(?:_rt.)?|(?:"
            + DOUBLE_CONSTANT.pattern() + ")(?:[fFhH]|_F)?|read_image[fh]|vloada?_half\\w*|(?:FLT|DBL)_\\w+"
            + "|MAXFLOAT|HUGE_VALF?|INFINITY|NAN|nan");

    static final Pattern QUALIFIER = Pattern.compile("(?:__)?(?:const|volatile|restrict|global|local|constant|private"
            + "|static|inline|typedef|struct|union|enum|unsigned|signed|attribute)(?:__)?");

    private Words() {}
}
