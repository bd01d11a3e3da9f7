package dev.clockwise.internal.program;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** All that a program's binary depends on besides its includes. An entry holds the whole key, so two that share a file's name only displace each other. */
final class CacheKey {
    /** Raise this when an entry's layout changes, or what a source expands to. */
    private static final String FORMAT = "clockwise-program-6";

    // Drivers take further compiler options from variables such as these.
    private static final List<String> DRIVER_PREFIXES =
            List.of("POCL_", "AMD_OCL_", "CL_CONFIG_", "IGC_", "OCL_", "RUSTICL_", "CLOVER_");
    private static final String DRIVER_SETTINGS = driverSettings();

    final byte[] bytes;
    final String fileName;

    CacheKey(Unit unit, String device) {
        String inputs = String.join("\0", FORMAT, device, DRIVER_SETTINGS, unit.options(), unit.text());
        this.bytes = inputs.getBytes(UTF_8);
        long hash = ProgramCache.checksum(bytes, bytes.length);
        this.fileName =
                Long.toHexString(hash << Integer.SIZE ^ inputs.hashCode()).concat(".program");
    }

    private static String driverSettings() {
        Map<String, String> variables = new TreeMap<>();
        for (Map.Entry<String, String> variable : System.getenv().entrySet()) {
            for (String prefix : DRIVER_PREFIXES) {
                if (variable.getKey().startsWith(prefix)) {
                    variables.put(variable.getKey(), variable.getValue());
                }
            }
        }
        return variables.toString();
    }
}
