var runtime = System.Environment.Version.ToString();
System.Console.WriteLine(runtime); // stop
