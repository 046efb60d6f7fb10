using System;
using System.Runtime.CompilerServices;
using System.Runtime.ConstrainedExecution;
using System.Threading;

namespace Sharpstep.Resident;

/// <summary>The runtime frees a retired generation only through full collections and its finalizer thread, which a stopped program has none of.</summary>
internal static class Sweeper
{
    /// <summary>Collecting more would keep the user waiting, and beside this much the expressions are small.</summary>
    private const long LargestHeap = 128 << 20;

    /// <summary>Shorter than the wait after which the debugger lets the program's other threads run.</summary>
    private const int PatienceMs = 250;

    private static volatile bool hasFinalized;

    public static void Sweep()
    {
        var deadline = Environment.TickCount64 + PatienceMs;
        for (var pass = 0; pass < 2 && Environment.TickCount64 < deadline && GC.GetTotalMemory(false) < LargestHeap; pass++)
        {
            hasFinalized = false;
            DropSentinel();
            GC.Collect();
            // WaitForPendingFinalizers would never return if a finalizer of the program's needs a lock that this thread holds.
            while (!hasFinalized && Environment.TickCount64 < deadline)
            {
                Thread.Sleep(1);
            }
        }
    }

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void DropSentinel() => _ = new Sentinel();

    /// <summary>A critical finalizer runs after the ordinary ones.</summary>
    private sealed class Sentinel : CriticalFinalizerObject
    {
        ~Sentinel() => hasFinalized = true;
    }
}
