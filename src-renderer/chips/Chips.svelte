<h2>Chips</h2>
