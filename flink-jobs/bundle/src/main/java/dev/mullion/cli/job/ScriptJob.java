package dev.mullion.cli.job;

import java.lang.reflect.InvocationTargetException;
import java.net.URLClassLoader;
import org.apache.flink.client.program.ProgramParametrizationException;

/** The main class of both job jars. It finds the one copy of Mullion that fits this Flink. */
public final class ScriptJob {
    private static final String PROGRAM = "dev.mullion.cli.JobCommand";
    private static final String PLANNER = "org/apache/calcite/rel/RelNode.class";

    private ScriptJob() {}

    public static void main(String[] arguments) throws Throwable {
        Thread thread = Thread.currentThread();
        ClassLoader given = thread.getContextClassLoader();
        ClassLoader loader = agreeingWithLib(given);
        thread.setContextClassLoader(loader);
        try {
            loader.loadClass(PROGRAM)
                    .getMethod("run", String[].class)
                    .invoke(null, (Object) arguments);
        } catch (ClassNotFoundException notInstalled) {
            throw new ProgramParametrizationException(
                    "Mullion is not in this Flink's lib folder. Run `mullion-flink install`, or run"
                            + " mullion-flink-<version>.jar in place of mullion-job.jar.");
        } catch (InvocationTargetException failure) {
            throw failure.getCause();
        } finally {
            thread.setContextClassLoader(given);
        }
    }

    /**
     * Flink takes its planner from lib/ if one is there, but would take Calcite and Mullion from
     * the job's jars first, and the two halves would not link.
     */
    private static ClassLoader agreeingWithLib(ClassLoader job) {
        ClassLoader lib = ProgramParametrizationException.class.getClassLoader();
        return lib.getResource(PLANNER) != null && job instanceof URLClassLoader jars
                ? new URLClassLoader(jars.getURLs(), lib)
                : job;
    }
}
