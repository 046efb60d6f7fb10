namespace Shop;

record OrderLine(string Product, int Quantity, decimal UnitPrice);

record Order(int Id, List<OrderLine> Lines);

class Checkout(Warehouse warehouse)
{
    public async Task<decimal> PlaceAsync(Order order)
    {
        var total = 0m;
        foreach (var line in order.Lines)
        {
            total += await ChargeAsync(line);
        }
        return total;
    }

    async Task<decimal> ChargeAsync(OrderLine line)
    {
        var reserved = await warehouse.ReserveAsync(line);
        return reserved * line.UnitPrice;
    }
}
