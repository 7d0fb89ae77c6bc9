<FlexQueryResponse queryName="journal" type="AF">
<FlexStatements count="1">
<FlexStatement accountId="U555" fromDate="20260301" toDate="20260331">
<AccountInformation currency="USD" />
<Trades>
<Trade tradeID="71" assetCategory="STK" currency="USD" symbol="ACME" dateTime="20260316;093105" buySell="BUY" quantity="600" tradePrice="10" ibCommission="-3" openCloseIndicator="O" levelOfDetail="EXECUTION" />
<Trade tradeID="72" assetCategory="STK" currency="USD" symbol="ACME" dateTime="20260316;093109" buySell="BUY" quantity="400" tradePrice="10.1" ibCommission="-2" openCloseIndicator="O" levelOfDetail="EXECUTION" />
<Trade tradeID="73" assetCategory="STK" currency="USD" symbol="ACME" dateTime="20260317;151011" buySell="SELL" quantity="-1000" tradePrice="10.5" ibCommission="-5" taxes="-0.25" fifoPnlRealized="449.75" openCloseIndicator="C" levelOfDetail="EXECUTION" />
<Lot assetCategory="STK" currency="USD" symbol="ACME" dateTime="20260317;151011" quantity="1000" tradePrice="10.045" levelOfDetail="CLOSED_LOT" />
<Trade tradeID="74" assetCategory="OPT" currency="USD" symbol="SPY   260320C00570000" multiplier="100" dateTime="20260319;110203" buySell="BUY" quantity="2" tradePrice="1.1" ibCommission="-1.3" openCloseIndicator="O" levelOfDetail="EXECUTION" />
<Trade tradeID="75" assetCategory="OPT" currency="USD" symbol="SPY   260320C00570000" multiplier="100" dateTime="20260320;162000" buySell="SELL" quantity="-2" tradePrice="0" ibCommission="0" fifoPnlRealized="-221.3" openCloseIndicator="C" notes="Ep" levelOfDetail="EXECUTION" />
<Trade tradeID="76" assetCategory="CASH" currency="USD" symbol="EUR.USD" dateTime="20260324;080000" buySell="BUY" quantity="100" tradePrice="1.1" ibCommission="-2" levelOfDetail="EXECUTION" />
</Trades>
<CashTransactions>
<CashTransaction type="Deposits/Withdrawals" currency="USD" dateTime="20260313" amount="20000" description="Wire in" />
</CashTransactions>
</FlexStatement>
</FlexStatements>
</FlexQueryResponse>
