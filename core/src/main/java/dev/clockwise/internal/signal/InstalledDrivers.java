package dev.clockwise.internal.signal;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.slf4j.LoggerFactory;

/** Names the libraries that the OpenCL loader will open, by the rules in its manual, libOpenCL(7). */
final class InstalledDrivers {
    private static final String SUFFIX = ".icd";

    private InstalledDrivers() {}

    /** A library that is given by its path comes with links resolved, so that its name has its version. */
    static List<String> libraries(Map<String, String> environment) {
        List<String> libraries = new ArrayList<>();
        for (File file : choices(environment)) {
            try {
                String library = file.getName().endsWith(SUFFIX)
                        ? Files.readString(file.toPath()).strip()
                        : file.getPath();
                libraries.add(library.contains("/") ? new File(library).getCanonicalPath() : library);
            } catch (IOException e) {
                LoggerFactory.getLogger(InstalledDrivers.class).debug("Could not read {}", file, e);
            }
        }
        return libraries;
    }

    /** Returns files that name a library, or a library itself. */
    private static List<File> choices(Map<String, String> environment) {
        String path = environment.getOrDefault("OPENCL_VENDOR_PATH", "");
        File vendors = new File(path.isEmpty() ? "/etc/OpenCL/vendors" : path);
        String setting = environment.getOrDefault("OCL_ICD_VENDORS", "");
        File chosen = setting.isEmpty() ? vendors : new File(setting);
        File[] listed = chosen.listFiles((directory, name) -> name.endsWith(SUFFIX));
        if (listed != null) {
            return List.of(listed);
        }
        File installed = new File(vendors, setting);
        return List.of(setting.endsWith(SUFFIX) && !setting.contains("/") && installed.exists() ? installed : chosen);
    }
}
