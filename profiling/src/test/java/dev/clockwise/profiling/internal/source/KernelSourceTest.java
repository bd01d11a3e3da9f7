package dev.clockwise.profiling.internal.source;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.clockwise.profiling.internal.source.KernelSource.Use;
import dev.clockwise.trace.Extent;
import dev.clockwise.trace.LaunchShape;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class KernelSourceTest {
    /** Reads what stands before an @, and a kernel whose body is the rest. */
    private static KernelSource read(String parts, String... options) throws UnreadableSourceException {
        int cut = parts.indexOf('@');
        String text = parts.substring(0, Math.max(0, cut))
                + "\nkernel void k(global float* a, global int* b, int n) {\nint i = get_global_id(0);\n"
                + parts.substring(cut + 1) + "\n}";
        return KernelSource.read(text, List.of(options), "k");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a[get_local_id(0)] = 1;",
                "__local float tile[4];",
                "b[i] = sub_group_reduce_add(1);",
                "b[i] = get_enqueued_local_size(0);",
                "b[i] = get_loc\\\nal_id(0);",
                "asm(\"mov.u32 %0, %%tid.x;\" : \"=r\"(i));",
                "b[i] = __nvvm_read_ptx_sreg_tid_x();",
                "#define ID get_group_id(0)\n@b[ID] = 1;",
                "#define GET(kind) get_##kind##_id(0)\n@b[GET(local)] = 1;",
                "#define CAT(x, y) x##y\n#define JOIN(x, y) CAT(x, y)\n#define WHAT al_size\n@b[JOIN(get_loc, WHAT)(0)] = 1;",
                "#define CALL(f, ...) f(__VA_ARGS__)\n@CALL(barrier, 1);",
                "#ifdef __NV_CL_C_VERSION\n#define ID get_local_id(0)\n#else\n#define ID 0\n#endif\n@b[ID] = 1;",
                "#ifdef A\n#define ID get_local_id(0)\n#endif\n#ifndef ID\n#define ID 0\n#endif\n@b[ID] = 1;",
                "int inner() { return get_num_groups(0); } int outer() { return inner(); }@b[outer()] = 1;",
                "int later(void); int f() { return later(); } int later(void) { return get_local_id(0); }@b[f()] = 1;",
                "#define MAKE(f) int f##_id() { return get_local_id(0); }\nMAKE(my)@b[my_id()] = 1;",
                "struct s { int x; }; struct s f(int y) { struct s r = {get_local_id(0)}; return r; }@b[f(0).x] = 1;",
                "typedef local int* shared;@shared p = 0;",
                "while (atomic_cmpxchg(b, 0, 1)) {}",
                "while (atomic_add(b, 0) < i) {}",
                "volatile global int* flag = b; while (!flag[0]) {}"
            })
    void findsEveryWayToTheGroups(String source) throws Exception {
        assertThat(read(source).dependenceOnGroups()).isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "int local_sum = 0, group_id = i / 4; b[group_id] = local_sum + get_global_size(0);",
                "kernel __attribute__((reqd_work_group_size(8, 1, 1))) void other(local int* p) { barrier(1); }@b[i] = 1;",
                "#define UNUSED get_local_id(0)\n#define VEC(t, n) t##n\n@VEC(float, 4) v = 0;",
                "#define ID get_local_id(0)\n#undef ID\n#define ID i\n@b[ID] = 1;",
                "for (int j = 0; j < n; j++) atomic_inc(&b[j]);"
            })
    void whatTheKernelCannotReachDoesNotCount(String source) throws Exception {
        assertThat(read(source).dependenceOnGroups()).isEmpty();
    }

    @Test
    void followsMacrosFromOptions() throws Exception {
        assertThat(read("b[ID] = 1;", "-D ID=get_local_id(0)").dependenceOnGroups())
                .hasValue("it uses get_local_id");
        assertThat(read("b[N - 1 - i] = 1;", "-DN=get_global_size(0)").dependenceOnRange())
                .hasValue("it uses get_global_size");
        assertThat(read("b[N - 1 - i] = 1;", "-DN=64").dependenceOnRange()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "#include <driver.h>\n@",
                "#ifdef A\nif (i) {\n#else\nif (n) {\n#endif\n}",
                "#ifdef A\n#define get_local_id(d) 0\n#endif\n@b[get_local_id(0)] = 1;",
                "#define L(d) get_local_id(d)\n#define G(d) 0\n#ifdef A\n#define F L\n#else\n#define F G\n#endif\n@b[F(0)] = 1;",
                "#if A\n#define W local\n#else\n#define W global\n#endif\n#define C(w) get_##w##_id\n#define D(w) C(w)\n@D(W)(0);",
                "#if A\nint f()\n#else\nint g()\n#endif\n{ return get_local_id(0); }@b[f()] = 1;",
                "#define C(x, y) x %:%: y\n@",
                "#pragma pop_macro(\"ID\")\n@"
            })
    void givesUpWhereTheTextMayMislead(String source) {
        assertThatExceptionOfType(UnreadableSourceException.class).isThrownBy(() -> read(source));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "b[(int) (a[i] * n)] = 1;",
                "float x = 1, y = a[i]; int k = y; int j = k + 1; b[j] = 1;",
                "int k = 0; if (a[i] < 1) b[i] = 0; else k++; b[k] = 1;",
                "int k = 0; a[i] < 1 && (k = 9); b[k] = 1;",
                "float u = (float) i / n; if (u >= 1) return; b[i] = 1;",
                "b[0] = i / 3.0 < n ? b[i] : 0;",
                "for (int j = 0; j < 99; j++) { if (j * 0.1f > n) break; b[j] = 1; }",
                "int e; frexp(a[i], &e); b[e] = 1;",
                "*(b + (int) (i * 0.1)) = 1;",
                "int k = a[i]; vstore4((int4) 0, k, b);",
                "int k = a[i]; int4 v = vload4(0, b + k);",
                "#define AT(k) b[k]\n@AT(convert_int(a[i])) = 1;",
                "void put(global int* p, int k) { p[k] = 1; }@put(b, a[i]);",
                "int bin(int v) { return v / 3.3f; }@b[bin(i)] = 1;",
                "void bin(int v, int* k) { *k = v / 3.3f; }@int k; bin(i, &k); b[k] = 1;",
                "typedef double real;@real x = n; x /= 3; b[(int) x] = 1;",
                "typedef struct { float x; } point;@point p; p.x = n; b[(int) p.x] = 1;",
                "double x = n; while (x * x - n > 1e-14) x = (x + n / x) / 2;",
                "float x = a[i]; do { x /= 2; } while (x > 0);",
                "for (float x = 0; x < 1; x += 1e-9f) b[i]++;",
                "float x = a[i]; for (;;) { x *= x; if (x == 0) break; }",
                "float x = a[i]; int done = 0; while (!done) { x *= x; done = x == 0; }"
            })
    void findsWhereRoundingDecidesAnAddressOrTheEndOfALoop(String source) throws Exception {
        assertThat(read(source).dependenceOnRounding()).isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "if (i < n) { float s = 0; for (int j = 0; j < n; j++) s += a[i * n + j] * 0.5; a[i] = s; }",
                "float f(float i) { return i * i; }@a[i] = f(a[i + 1]);",
                "float x = a[i]; int k = 0; while (x < 4 && k < n) { x *= x; k++; } b[i] = k;",
                "float x = a[i]; int k = 0; for (; k < n; k++) { if (x > 4) break; x *= x; } b[i] = k;",
                "global float* row = a + i * n; row[0] = a[b[i]] > 0 ? row[1] : 2.0f;",
                "float x = a[i]; if (x > 0.5f) b[i] = 1;",
                "float x = i * 0.1f; for (int k = 0; k < n; k++) { if (x > 4) break; x *= x; } a[i] = x;",
                "vstore4(vload4(i, a) * 2.0f, i, a);"
            })
    void plainArithmeticMayBeRoundedOtherwise(String source) throws Exception {
        assertThat(read(source).dependenceOnRounding()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "b[i] = a[i] == 1;                  | READ",
                "a[i] = 1; a[i + n] = 2;            | WRITTEN",
                "a[i] *= 2;                         | READ_AND_WRITTEN",
                "a[i] = a[i + 1];                   | READ_AND_WRITTEN",
                "++a[i];                            | READ_AND_WRITTEN",
                "(a[i]) = 1;                        | UNKNOWN",
                "global float* p = &a[i]; *p = 1;   | UNKNOWN",
                "vstore4((float4) 0, i, a);         | UNKNOWN"
            })
    void tellsInputsFromOutputs(String body, Use use) throws Exception {
        assertThat(read(body).use("a")).isEqualTo(use);
    }

    @Test
    void seesWhereAtomicsGoAndWhetherTheyAreCombinedFirst() throws Exception {
        KernelSource direct = read("void add(global int* p) { atomic_inc(p); }@add(b + 1); barrier(1);");
        assertThat(List.of(direct.makesAtomicsOn("b"), direct.makesAtomicsOn("a"), direct.combinesInGroups()))
                .containsExactly(true, false, false);
        assertThat(read("local int c; atomic_inc(&c); barrier(1); atomic_add(b, c);")
                        .combinesInGroups())
                .isTrue();
        assertThat(read("int c = 0; for (int j = 0; j < n; j++) c += a[j]; atomic_add(b, c);")
                        .combinesInLoop())
                .isTrue();
        assertThat(read("for (int j = 0; j < n; j++) atomic_add(b, j);").combinesInLoop())
                .isFalse();
    }

    @Test
    void addsUpPrivateArrays() throws Exception {
        String source = """
                #define N 256
                #ifndef N
                #define N 1
                #endif
                void f() { uchar marks[4][1 << 2]; }
                void unused() { int more[99]; }
                @float window[2 * N], x = 0, two[2]; local float tile[64]; float4 v[2]; f();""";
        assertThat(read(source).privateArrayBytes()).isEqualTo(16 + 2048 + 8 + 32);
    }

    @Test
    void followsTypesAndConstantsToTheSizeOfAnArray() throws Exception {
        KernelSource nested = read(
                "typedef float real; enum { N = 100 }; typedef struct { real v[N]; int top; } stack;@stack s; real two[2];");
        assertThat(nested.privateArrayBytes()).isEqualTo(404 + 8);
        assertThat(nested.hasPrivateArrayOfUnknownLength()).isFalse();
        assertThat(read("int t[sizeof(long) * 99];").hasPrivateArrayOfUnknownLength())
                .isTrue();
    }

    @Test
    void findsVariablesThatOutliveALaunch() throws Exception {
        assertThat(read("global int calls = 0;@calls++;").programVariable()).hasValue("calls");
        assertThat(read("static global int seen[4]; seen[0]++;").programVariable())
                .hasValue("seen");
        String harmless = "global int unused; constant int c[] = {1}; enum { A }; struct s { int x; }; int f(int);";
        assertThat(read(harmless + "@struct s v; b[A] = c[f(0)];").programVariable())
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "a[i] = 1;                                                   | false | false",
                "int row = i % n, col = i / n; a[row * n + col] = 1;         | true  | true",
                "int row = i / n, col = i % n; a[row * n + col] = 1;         | false | false",
                "for (int j = 0; j < n; j++) b[i] += a[i * n + j];           | true  | false",
                "for (int j = 0; j < n; j++) b[i] += a[j * n + i];           | false | true",
                "global float* r = a + (size_t) i * n; for (int j = 0; j < n; j++) r[j] = 0; | true | false",
                "for (int j = -1; j <= 1; j++) b[i] += a[(j + 1) * n + i];   | false | false",
                "for (int j = 0; j < 40; j++) a[i * 40 + j] = 0;             | true  | false",
                "a[b[i] * n] = 1;                                            | false | false"
            })
    void findsAccessesThatJump(String body, boolean onGpu, boolean onCpu) throws Exception {
        LaunchShape shape = new LaunchShape(1, new Extent(1024, 1, 1), null);
        KernelSource source = read(body);
        assertThat(source.farAccess(Map.of("n", 1024L), Set.of("a", "b"), shape, true)
                        .isPresent())
                .isEqualTo(onGpu);
        assertThat(source.farAccess(Map.of("n", 1024L), Set.of("a", "b"), shape, false)
                        .isPresent())
                .isEqualTo(onCpu);
    }

    @Test
    void doublesAtomicsAlsoWhereAMacroGivesThemAnotherName() {
        assertThat(Rewrites.withAtomicsDoubled("#define ADD atomic_add\nADD(p, 1); atomic_inc(&q[f(a, b)]);"))
                .contains("#define clockwise_atomic_add(p, a) atomic_add(CLOCKWISE_AGAIN(p), a)\n")
                .endsWith("#define ADD clockwise_atomic_add\nADD(p, 1); atomic_inc(CLOCKWISE_AGAIN(&q[f(a, b)]));");
    }

    @Test
    void makesFloatsOfDoublesOnly() {
        assertThat(Rewrites.withFloats(
                        "double2 doubled = convert_double2(v.s01) * 1e-3 + .5 + 2. + M_PI + 1.f + 0x1e + 7;"))
                .isEqualTo("float2 doubled = convert_float2(v.s01) * 1e-3f + .5f + 2.f + M_PI_F + 1.f + 0x1e + 7;");
    }
}
