namespace Shop;

class Warehouse(Dictionary<string, int> initialStock)
{
    readonly Dictionary<string, int> stock = initialStock;

    /// <summary>Sets aside as much of the line as there is in stock, and tells how many that is.</summary>
    public async Task<int> ReserveAsync(OrderLine line)
    {
        await Task.Delay(10); // A real one would ask a database.
        var available = stock.GetValueOrDefault(line.Product);
        var reserved = Math.Min(available, line.Quantity);
        stock[line.Product] = available - reserved; // @reserve
        return reserved;
    }
}
